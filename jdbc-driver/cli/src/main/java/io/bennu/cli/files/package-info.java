/**
 * What {@code load} and {@code export} share, so that one reads what the other writes. Start with
 * {@link io.bennu.cli.files.FileFormat}.
 */
package io.bennu.cli.files;
