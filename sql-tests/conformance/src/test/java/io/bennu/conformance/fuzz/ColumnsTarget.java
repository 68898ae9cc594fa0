package io.bennu.conformance.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.catalog.Column;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchCodec;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.engine.blob.Admission;
import io.bennu.engine.blob.BlobStore;
import io.bennu.engine.blob.PartCache;
import io.bennu.engine.block.ChangeList;
import io.bennu.engine.block.ColumnBuffer;
import io.bennu.engine.block.Group;
import io.bennu.engine.block.GroupBuilder;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Shedding;
import io.bennu.engine.disk.MemoryStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * An input is a type, a number of rows, how they repeat, and their values. They must come back from
 * a page on disk, from a cached page, and from a batch's bytes.
 */
final class ColumnsTarget implements FuzzTarget {
  private static final PartCache CACHE = new PartCache(1 << 24);

  @Override
  public List<byte[]> seeds() {
    return TypedValues.seeds(20, 1);
  }

  @Override
  public boolean accepts(byte[] input) {
    TypedValues in = new TypedValues(input);
    Column column = new Column(0, "0", "C", in.nextType(), true, null);
    int size = in.nextByte();
    int count = Math.min(Batch.MAX_ROWS, 1 + size * size / 32);
    int run = 1 + in.nextByte();
    List<Object> values = new ArrayList<>();
    do {
      values.add(in.nextValue(column.type()));
    } while (in.hasMore());
    VectorBuilder builder = VectorBuilder.of(column.type(), count);
    for (int row = 0; row < count; row++) {
      builder.appendValue(column.type(), values.get(row / run % values.size()));
    }
    Batch given = new Batch(new Vector[] {builder.vector()}, count);

    ByteWriter sent = new ByteWriter(64);
    BatchCodec.write(given, sent);
    Batch received = BatchCodec.read(new ByteReader(sent.toArray()), count);
    assertSame(column.type(), received.column(0), given, 0, count);

    Group group = stored(column, given);
    Rows all = Rows.all(group, ChangeList.EMPTY);
    for (Admission admission : List.of(Admission.NEVER, Admission.ALWAYS)) {
      for (Rows rows :
          List.of(all.slice(count / 2, count / 2 + 1), all, all.slice(count / 3, count))) {
        Vector read = group.read(column, rows, new ColumnBuffer(admission));
        assertSame(column.type(), read, given, rows.from(), rows.count());
      }
    }
    group.blobs().forEach(blob -> blob.uncache());
    return !values.contains(null);
  }

  /** With nothing cached. */
  private static Group stored(Column column, Batch values) {
    BlobStore blobs = new BlobStore(new MemoryStore(), CACHE);
    GroupBuilder builder =
        new GroupBuilder(List.of(column), 1 << 20, new Shedding.Builder(0, 0), blobs);
    BytesVectorBuilder keys = new BytesVectorBuilder(values.size());
    for (int row = 0; row < values.size(); row++) {
      keys.append(new byte[] {(byte) (row >> 8), (byte) row}, 0, 2);
    }
    for (int row = 0; row < values.size(); row++) {
      builder.addRow(keys.vector(), row, 1, 1, new int[] {0});
    }
    builder.addValues(values);
    Group group = builder.build();
    group.blobs().forEach(blob -> blob.uncache());
    return group;
  }

  private static void assertSame(DataType type, Vector read, Batch given, int from, int count) {
    for (int index = 0; index < count; index++) {
      Object wanted = given.column(0).box(type, from + index);
      if (!Objects.deepEquals(read.box(type, index), wanted)) {
        assertThat(read.box(type, index)).as("row %d of %s", from + index, type).isEqualTo(wanted);
      }
    }
  }
}
