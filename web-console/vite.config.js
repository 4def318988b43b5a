import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  build: {
    outDir: "target/classes/console",
    // A strict Content-Security-Policy refuses data: addresses.
    assetsInlineLimit: 0,
    license: { fileName: "licenses.md" },
  },
});
