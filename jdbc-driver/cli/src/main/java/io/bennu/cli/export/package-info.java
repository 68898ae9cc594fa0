/** The {@code export} command. Start with {@link io.bennu.cli.export.ExportCommand}. */
package io.bennu.cli.export;
