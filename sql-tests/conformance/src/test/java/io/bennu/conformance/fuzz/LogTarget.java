package io.bennu.conformance.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Database;
import io.bennu.api.error.BennuException;
import io.bennu.conformance.Sql;
import io.bennu.engine.DiskImage;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/**
 * An input is a log record whose checksum is right. The database must either refuse to open, and
 * say that the log is damaged, or open; its queries must then end, and within their memory.
 */
final class LogTarget implements FuzzTarget {
  @Override
  public List<byte[]> seeds() throws SQLException {
    DiskImage image = Sample.IMAGE.copy();
    try (Database database = image.open();
        Connection connection = Trial.connect(database)) {
      Sql.run(connection, Sample.WRITES.toArray(String[]::new));
      return List.copyOf(image.records());
    }
  }

  @Override
  public boolean accepts(byte[] input) {
    DiskImage image = Sample.IMAGE.copy();
    image.records().add(input);
    try (Trial trial = new Trial(image)) {
      return trial.isReadable();
    } catch (BennuException notOpened) {
      // A few bytes can truly stand for more rows than the heap holds.
      if (!notOpened.getMessage().startsWith("The heap is too small")) {
        Trial.assertDamage(notOpened);
      }
      assertThat(notOpened).hasMessageContaining("log");
      return false;
    }
  }
}
