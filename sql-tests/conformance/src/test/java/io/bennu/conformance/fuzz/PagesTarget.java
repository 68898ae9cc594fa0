package io.bennu.conformance.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.error.BennuException;
import io.bennu.api.io.Bytes;
import io.bennu.conformance.Sql;
import io.bennu.engine.DiskImage;
import io.bennu.engine.blob.Seal;
import io.bennu.engine.disk.EntryKind;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * Pages, directories, patches, histories and journals. An input is the number of one of the
 * sample's chunks, and new contents for it.
 *
 * <p>Under its old checksum, each query must give its old rows or XX001. Under a checksum that is
 * made to fit, no decoder can know the right rows, but the queries must end, and within their
 * memory.
 */
final class PagesTarget implements FuzzTarget {
  private static final List<String> QUERIES = List.of(
      "SELECT * FROM t WHERE k = 'k1' AND n = 7",
      "SELECT * FROM t ORDER BY k, n",
      "SELECT id FROM u WHERE name = 'name 2'",
      "SELECT * FROM u FOR SYSTEM_TIME ALL",
      "SELECT * FROM TABLE(CELLS('raw'))",
      "SELECT * FROM TABLE(CHANGES('u'))");

  private final List<Chunk> chunks = new ArrayList<>();
  private final List<String> rightRows;

  /** Its checksum follows it in the blob. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Chunk(byte[] key, int from, int to) {
    byte[] blob() {
      return Sample.IMAGE.entries().get(key).clone();
    }

    int checksum(CRC32C ofContents) {
      return (int) (ofContents.getValue() ^ Bytes.mix(Bytes.mix(EntryKind.number(key, 0)) + from));
    }
  }

  PagesTarget() {
    Sample.IMAGE.entries().forEach(EntryKind.PART.prefix(), this::findChunks);
    try {
      rightRows = read(Sample.IMAGE);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private void findChunks(byte[] key, byte[] blob) {
    CRC32C crc = new CRC32C();
    for (int from = 0, at = 0; from < blob.length - Seal.BYTES; ) {
      crc.update(blob[at++]);
      Chunk chunk = new Chunk(key, from, at);
      if (Bytes.getInt(blob, at) == chunk.checksum(crc)) {
        chunks.add(chunk);
        at += Integer.BYTES;
        from = at;
        crc.reset();
      }
    }
  }

  @Override
  public List<byte[]> seeds() {
    List<byte[]> seeds = new ArrayList<>();
    for (Chunk chunk : chunks) {
      seeds.add(
          Requests.numbered(seeds.size(), Arrays.copyOfRange(chunk.blob(), chunk.from, chunk.to)));
    }
    return seeds;
  }

  @Override
  public boolean accepts(byte[] input) {
    if (input.length == 0) {
      return false;
    }
    Chunk chunk = chunks.get(Byte.toUnsignedInt(input[0]) % chunks.size());
    byte[] contents = Arrays.copyOfRange(input, 1, 1 + chunk.to - chunk.from);
    byte[] blob = chunk.blob();
    System.arraycopy(contents, 0, blob, chunk.from, contents.length);
    try {
      assertThat(read(Sample.IMAGE.with(chunk.key, blob))).isEqualTo(rightRows);
      return true;
    } catch (SQLException | BennuException e) {
      Trial.assertDamage(e);
    }
    CRC32C crc = new CRC32C();
    crc.update(contents);
    Bytes.setInt(blob, chunk.to, chunk.checksum(crc));
    try {
      read(Sample.IMAGE.with(chunk.key, blob));
    } catch (SQLException | RuntimeException e) {
      Trial.assertNotExhausted(e);
    }
    return false;
  }

  private static List<String> read(DiskImage image) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Trial trial = new Trial(image);
        Connection connection = Trial.connect(trial.database)) {
      for (String query : QUERIES) {
        rows.addAll(Sql.rows(connection, query));
      }
    }
    return rows;
  }
}
