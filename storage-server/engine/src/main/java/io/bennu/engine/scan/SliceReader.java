package io.bennu.engine.scan;

import io.bennu.api.catalog.Column;
import io.bennu.api.plan.PseudoColumns;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.engine.blob.Admission;
import io.bennu.engine.block.ColumnBuffer;
import io.bennu.engine.block.ResolvedRows;
import io.bennu.engine.block.Visibility;
import io.bennu.exec.batch.Gather;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Turns slices into batches, each valid until the next. One thread at a time. */
public final class SliceReader {
  /** Roughly what looking at a change costs, which a compaction would make needless. */
  private static final int NANOS_PER_CHANGE = 30;

  private static final Vector NOT_ENDED = Gather.repeat(DataType.DATE, null, Batch.MAX_ROWS);

  private final List<Column> columns;
  private final Visibility visibility;
  private final LongConsumer wastedNanos;
  private final Admission admission;
  private final @Nullable ColumnBuffer[] buffers;
  private @Nullable VectorBuilder @Nullable [] joined;
  private ResolvedRows[] parts = {};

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
    parts = new ResolvedRows[slice.parts().size()];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = new ResolvedRows(slice.parts().get(i), visibility);
      charge(parts[i].steps() * NANOS_PER_CHANGE);
    }
    return Batch.lazy(columns.size(), slice.size(), this::column);
  }

  /** The rows that exist, in the slice's order, or null if none does. */
  @Nullable
  Batch read(Slice slice) {
    Batch all = readAll(slice);
    boolean[] absent = absent(slice.size());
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

  private boolean @Nullable [] absent(int size) {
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
    if (columns.get(index).id() == PseudoColumns.VALID_TO.id()) {
      return NOT_ENDED;
    }
    if (parts.length == 1) {
      return readPart(parts[0], index);
    }
    if (joined == null) {
      joined = new VectorBuilder[columns.size()];
    }
    VectorBuilder builder = joined[index];
    if (builder == null) {
      int size = Arrays.stream(parts).mapToInt(part -> part.rows().count()).sum();
      builder = VectorBuilder.of(columns.get(index).type(), size);
      joined[index] = builder;
    }
    builder.truncate(0);
    for (ResolvedRows part : parts) {
      builder.append(readPart(part, index), null, part.rows().count());
    }

    return builder.vector();
  }

  private Vector readPart(ResolvedRows part, int index) {
    ColumnBuffer buffer = buffers[index];
    if (buffer == null) {
      buffer = new ColumnBuffer(admission);
      buffers[index] = buffer;
    }
    long before = part.steps();
    Vector vector = part.read(columns.get(index), buffer);
    charge((part.steps() - before) * NANOS_PER_CHANGE);
    return vector;
  }

  private void charge(long nanos) {
    if (nanos > 0) {
      wastedNanos.accept(nanos);
    }
  }
}
