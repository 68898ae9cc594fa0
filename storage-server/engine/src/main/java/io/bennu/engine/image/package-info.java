/**
 * What a running database has on its disk at one moment, for backups and checks. Start with
 * {@link io.bennu.engine.image.Image}.
 *
 * <p>An image is a state that a crash could have left, so recovery alone makes a database of it.
 * Taking one writes nothing.
 */
package io.bennu.engine.image;
