package io.bennu.engine.scan;

import io.bennu.api.catalog.Column;
import io.bennu.api.plan.PseudoColumns;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.LongVectorBuilder;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.engine.blob.Admission;
import io.bennu.engine.block.ColumnBuffer;
import io.bennu.engine.block.ResolvedRows;
import io.bennu.engine.block.Visibility;
import io.bennu.exec.batch.Gather;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Turns slices into batches, each valid until the next. One thread at a time. */
public final class SliceReader {
  /** Roughly what looking at a change costs, which a compaction would make needless. */
  private static final int NANOS_PER_CHANGE = 30;

  private static final int SPARE_BYTES_PER_VALUE = 4;
  private static final int MAX_GUESSED_BYTES = 64 << 10;
  private static final Vector NOT_ENDED = Gather.repeat(DataType.DATE, null, Batch.MAX_ROWS);

  private final List<Column> columns;
  private final Visibility visibility;
  private final LongConsumer wastedNanos;
  private final Admission admission;
  private final @Nullable ColumnBuffer[] buffers;
  private @Nullable VectorBuilder @Nullable [] joined;
  private ResolvedRows[] parts = {};
  private int size;

  /** It puts no page into the cache. */
  public SliceReader(List<Column> columns, Visibility visibility, LongConsumer wastedNanos) {
    this(columns, visibility, wastedNanos, Admission.NEVER);
  }

  SliceReader(
      List<Column> columns, Visibility visibility, LongConsumer wastedNanos, Admission admission) {
    this.admission = admission;
    this.columns = columns;
    this.visibility = visibility;
    this.wastedNanos = wastedNanos;
    this.buffers = new ColumnBuffer[columns.size()];
  }

  /** A position for every row of the slice, whether or not it exists, and no selection. */
  public Batch readAll(Slice slice) {
    size = slice.size();
    parts = new ResolvedRows[slice.parts().size()];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = new ResolvedRows(slice.parts().get(i), visibility);
      charge(parts[i].steps() * NANOS_PER_CHANGE);
    }
    return Batch.lazy(columns.size(), slice.size(), this::column);
  }

  /** The rows that exist, in the slice's order, or null if none does. */
  public @Nullable Batch read(Slice slice) {
    Batch all = readAll(slice);
    boolean[] absent = absent();
    if (absent == null) {
      return slice.order() == null ? all : all.select(slice.order(), slice.size());
    }
    int[] selection = new int[slice.size()];
    int count = 0;
    for (int index = 0; index < slice.size(); index++) {
      selection[count] = slice.position(index);
      count += absent[selection[count]] ? 0 : 1;
    }
    return count == 0 ? null : all.select(selection, count);
  }

  private boolean @Nullable [] absent() {
    if (parts.length == 1) {
      return parts[0].absent();
    }
    boolean[] all = null;
    for (int i = 0, offset = 0; i < parts.length; offset += parts[i++].rows().count()) {
      boolean[] absent = parts[i].absent();
      if (absent != null) {
        all = all == null ? new boolean[size] : all;
        System.arraycopy(absent, 0, all, offset, absent.length);
      }
    }
    return all;
  }

  private Vector column(int index) {
    Column column = columns.get(index);
    if (column.id() == PseudoColumns.VALID_TO.id()) {
      return NOT_ENDED;
    }
    ColumnBuffer buffer = buffers[index];
    if (buffer == null) {
      buffer = new ColumnBuffer(admission);
      buffers[index] = buffer;
    }
    return parts.length == 1 ? read(parts[0], column, buffer) : join(index, column, buffer);
  }

  private Vector join(int index, Column column, ColumnBuffer buffer) {
    if (joined == null) {
      joined = new VectorBuilder[columns.size()];
    }
    Vector first = read(parts[0], column, buffer);
    VectorBuilder builder = joined[index];
    if (builder == null) {
      builder = first instanceof BytesVector bytes
          ? new BytesVectorBuilder(size, likelyBytes(bytes))
          : new LongVectorBuilder(size);
      joined[index] = builder;
    }
    builder.truncate(0);
    builder.append(first, null, parts[0].rows().count());
    for (int part = 1; part < parts.length; part++) {
      builder.append(read(parts[part], column, buffer), null, parts[part].rows().count());
    }
    return builder.vector();
  }

  /** If the slice's values are like this first one, since growing would copy them again. */
  private int likelyBytes(BytesVector first) {
    long each = (long) first.end(0) - first.start(0) + SPARE_BYTES_PER_VALUE;
    return (int) Math.min(MAX_GUESSED_BYTES, each * size);
  }

  private Vector read(ResolvedRows part, Column column, ColumnBuffer buffer) {
    long before = part.steps();
    Vector vector = part.read(column, buffer);
    charge((part.steps() - before) * NANOS_PER_CHANGE);
    return vector;
  }

  private void charge(long nanos) {
    if (nanos > 0) {
      wastedNanos.accept(nanos);
    }
  }
}
