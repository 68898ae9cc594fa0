package io.bennu.conformance.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Store;
import io.bennu.api.error.BennuException;
import io.bennu.api.io.ByteWriter;
import io.bennu.conformance.Sql;
import io.bennu.engine.Engine;
import io.bennu.engine.backup.Backup;
import io.bennu.engine.backup.Restore;
import io.bennu.engine.blob.Seal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * An input is a backup's manifest, which is given the right checksum. A restore must either work,
 * or give a deliberate error and leave nothing in its folder but a lock.
 */
final class BackupTarget implements FuzzTarget {
  private final Path folder;
  private final Path manifest;
  private final byte[] seed;

  BackupTarget() {
    try {
      folder = Files.createTempDirectory(Path.of("target"), "fuzz-backup");
      try (Engine database = Engine.open(folder.resolve("original"));
          Store store = database.connect();
          Connection connection = Trial.connect(database)) {
        Sql.run(
            connection,
            "CREATE TABLE t (k INTEGER PRIMARY KEY, v VARCHAR)",
            "UPSERT INTO t VALUES (1, 'in a page')",
            "COMPACT TABLE t",
            "UPSERT INTO t VALUES (2, 'in the log')");
        Backup.run(store, folder.resolve("backup"), (done, all) -> {});
      }
      manifest = folder.resolve("backup/bennu.backup");
      byte[] sealed = Files.readAllBytes(manifest);
      seed = Arrays.copyOf(sealed, sealed.length - Seal.BYTES);
    } catch (IOException | SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public List<byte[]> seeds() {
    return List.of(seed);
  }

  @Override
  public boolean accepts(byte[] input) throws IOException {
    ByteWriter sealed = new ByteWriter(input.length + Seal.BYTES);
    sealed.put(input, 0, input.length);
    Seal.append(sealed);
    Files.write(manifest, sealed.toArray());
    Path restored = Files.createDirectory(folder.resolve("restored"));
    try {
      Restore.run(manifest.getParent(), restored, (done, all) -> {});
      return true;
    } catch (BennuException e) {
      Trial.assertDeliberate(e);
      assertThat(restored).isDirectoryNotContaining(file -> !file.endsWith("bennu.lock"));
      return false;
    } finally {
      try (Stream<Path> files = Files.walk(restored)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }
}
