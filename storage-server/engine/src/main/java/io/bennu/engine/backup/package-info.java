/**
 * Backups. {@link io.bennu.engine.backup.BackupSource} offers one state of a database as pieces,
 * {@link io.bennu.engine.backup.Backup} copies the pieces that a folder lacks through any store,
 * and {@link io.bennu.engine.backup.Restore} makes a database's folder of them.
 *
 * <p>A backup's folder changes from one whole backup to the next by one rename. Every piece is
 * verified against its seal whenever it is copied or kept.
 */
package io.bennu.engine.backup;
