/**
 * Row keys and sets of them. Start with {@link io.bennu.api.key.KeyCodec}.
 *
 * <p>Unsigned byte order of keys is the declared SQL order of their values; every range scan relies
 * on this. The bytes are stored on disk, so changing them needs a new format version.
 */
package io.bennu.api.key;
