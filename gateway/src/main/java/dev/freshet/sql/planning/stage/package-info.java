/// Decides where each part of a plan runs, cuts it into the engine's stages, and describes those.
@NullMarked
package dev.freshet.sql.planning.stage;

import org.jspecify.annotations.NullMarked;
