package io.bennu.api.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the disk has changed in a temporary file is never taken for rows. */
class TemporaryFileTest {
  private static final byte[] FIRST = "first".getBytes(UTF_8);
  private static final byte[] OTHER = "other".getBytes(UTF_8);

  @TempDir
  Path folder;

  private TemporaryFile file;
  private long second;

  @BeforeEach
  void write() {
    file = new TemporaryFile(folder);
    append(FIRST);
    second = append(OTHER);
  }

  @AfterEach
  void close() {
    file.close();
  }

  private long append(byte[] bytes) {
    ByteWriter record = new ByteWriter(bytes.length);
    record.put(bytes, 0, bytes.length);
    long start = file.append(record);
    assertThat(Arrays.equals(record.toArray(), bytes)).isTrue();
    return start;
  }

  private byte[] storedFirst() throws IOException {
    ByteBuffer stored = ByteBuffer.allocate((int) second);
    file.channel().read(stored, 0);
    return stored.array();
  }

  private void assertSecondIsRefused() {
    assertThatThrownBy(() -> file.read(second, OTHER.length))
        .hasMessageContaining("temporary file in " + folder + " is damaged")
        .isInstanceOfSatisfying(
            BennuException.class, e -> assertThat(e.error()).isEqualTo(SqlError.DAMAGED_DATA));
    assertThat(file.read(0, FIRST.length)).startsWith(FIRST);
  }

  @Test
  void aLargeRecordComesBackWhole() {
    byte[] large = new byte[300_000];
    new Random(1).nextBytes(large);
    byte[] found = file.read(append(large), large.length);
    assertThat(Arrays.mismatch(large, found)).isEqualTo(large.length);
  }

  @Test
  void anyBitThatFlips() throws IOException {
    for (int bit = 0; bit < second * Byte.SIZE; bit++) {
      flip(second + bit / Byte.SIZE, bit % Byte.SIZE);
      assertSecondIsRefused();
      flip(second + bit / Byte.SIZE, bit % Byte.SIZE);
      assertThat(file.read(second, OTHER.length)).startsWith(OTHER);
    }
  }

  private void flip(long position, int bit) throws IOException {
    byte[] one = new byte[1];
    file.channel().read(ByteBuffer.wrap(one), position);
    one[0] ^= (byte) (1 << bit);
    file.channel().write(ByteBuffer.wrap(one), position);
  }

  @Test
  void zeros() throws IOException {
    file.channel().write(ByteBuffer.allocate((int) second), second);
    assertSecondIsRefused();
  }

  @Test
  void aRecordInThePlaceOfAnother() throws IOException {
    file.channel().write(ByteBuffer.wrap(storedFirst()), second);
    assertSecondIsRefused();
  }

  @Test
  void aCut() throws IOException {
    file.channel().truncate(file.channel().size() - 1);
    assertSecondIsRefused();
  }
}
