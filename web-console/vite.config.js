import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  build: {
    outDir: "target/classes/console",
    // A strict Content-Security-Policy refuses data: addresses.
    assetsInlineLimit: 0,
    // One bundle, mostly CodeMirror, which the first screen needs.
    chunkSizeWarningLimit: 800,
    license: { fileName: "licenses.md" },
  },
});
