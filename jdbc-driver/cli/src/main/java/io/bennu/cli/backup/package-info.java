/**
 * The {@code backup}, {@code restore} and {@code check} commands. Start with
 * {@link io.bennu.cli.backup.BackupCommand}. The work itself is the engine's.
 */
package io.bennu.cli.backup;
