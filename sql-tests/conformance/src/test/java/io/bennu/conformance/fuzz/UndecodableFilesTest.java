package io.bennu.conformance.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.engine.DiskImage;
import io.bennu.engine.blob.Blob;
import io.bennu.engine.blob.BlobStore;
import io.bennu.engine.blob.Lz4;
import io.bennu.engine.blob.PartCache;
import io.bennu.engine.block.ChangeList;
import io.bennu.engine.disk.EntryKind;
import io.bennu.engine.disk.MemoryStore;
import io.bennu.engine.stripe.Directory;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** Stored bytes that pass their checksums and make no sense, of the kinds that the fuzzer found. */
class UndecodableFilesTest {
  /** After the commit number, the timestamp and a flag. */
  private static final int TABLE_ID = 17;

  /** After the table's id, the flags and the count of columns. */
  private static final int FIRST_COLUMN_ID = TABLE_ID + 10;

  @Test
  void aLogRecordThatDoesNotFitTheCatalogIsNamed() throws SQLException {
    byte[] record = new LogTarget().seeds().get(0);
    for (byte[] spoilt : List.of(
        with(record, TABLE_ID, 99),
        with(record, FIRST_COLUMN_ID, 99),
        with(record, FIRST_COLUMN_ID + 2, 3),
        Arrays.copyOf(record, 40))) {
      DiskImage image = Sample.IMAGE.copy();
      image.records().add(spoilt);
      assertDamage("The log's first record", image::open);
    }
  }

  @Test
  void aTabletWhoseRangeIsEmptyIsNamed() {
    ByteWriter manifest = new ByteWriter(8);
    manifest.putString("b");
    manifest.putBoolean(false);
    manifest.putString("a");
    assertDamage(
        "The catalog", Sample.IMAGE.with(firstKey(EntryKind.TABLET), manifest.toArray())::open);
  }

  @Test
  void aCountOfPartsIsNotAllocatedUnlessTheyFollow() {
    ByteWriter reference = new ByteWriter(16);
    reference.putLong(1);
    reference.putCount(Integer.MAX_VALUE - 16);
    assertDamage(
        "The catalog", Sample.IMAGE.with(firstKey(EntryKind.JOURNAL), reference.toArray())::open);
  }

  @Test
  void aBlobThatDoesNotDecodeIsNamed() {
    BlobStore blobs = new BlobStore(new MemoryStore(), new PartCache(1 << 20));
    byte[] hugeCount = {-1, -1, -1, 0x07, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0
    };
    Blob blob = blobs.create(List.of(hugeCount));
    assertDamage("Blob " + blob.id(), () -> blob.get(0, Directory::new));
    assertDamage("Blob " + blob.id(), () -> blob.get(0, ChangeList::fromBytes));
    assertDamage(
        "A record ends", () -> Lz4.read(new ByteReader(hugeCount), 0, 1, new ByteWriter(0)));
  }

  private static byte[] with(byte[] bytes, int at, int value) {
    byte[] copy = bytes.clone();
    copy[at] = (byte) value;
    return copy;
  }

  private static byte[] firstKey(EntryKind kind) {
    List<byte[]> keys = new ArrayList<>();
    Sample.IMAGE.entries().forEach(kind.prefix(), (key, value) -> keys.add(key));
    return keys.get(0);
  }

  private static void assertDamage(String place, ThrowingCallable reading) {
    assertThatThrownBy(reading)
        .hasMessageStartingWith(place)
        .isInstanceOfSatisfying(
            BennuException.class, e -> assertThat(e.error()).isEqualTo(SqlError.DAMAGED_DATA));
  }
}
