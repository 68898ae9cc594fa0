package io.bennu.exec.run;

import io.bennu.api.scan.TableScan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.exec.spill.Footprint;
import io.bennu.exec.spill.MemoryAccount;
import io.bennu.exec.spill.SpillFile;
import io.bennu.exec.spill.SpilledRows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows in the order that they were added: in memory while they fit, and else on disk. */
public final class RowBuffer {
  private final MemoryAccount account;
  private final MemoryAccount.Share memory;
  private final List<DataType> types;
  private BatchBuilder held;
  private long heldBytes;
  private @Nullable SpillFile file;
  private @Nullable SpilledRows spilled;

  /** The user is named in errors, as in "A join". */
  public RowBuffer(MemoryAccount account, String user, List<DataType> types) {
    this.account = account;
    this.memory = account.new Share(user);
    this.types = types;
    this.held = new BatchBuilder(types, 0);
  }

  /** One that only gathers small batches on their way to disk. */
  public static RowBuffer onDisk(MemoryAccount account, String user, List<DataType> types) {
    RowBuffer buffer = new RowBuffer(account, user, types);
    buffer.spill();
    return buffer;
  }

  /** Adds all of the input in its order, and returns {@link #scan}. Only while opening the run. */
  public TableScan addAll(Run run, TableScan input) {
    BatchStream stream = BatchStream.of(run, input);
    for (Batch rows = stream.next(); rows != null; rows = stream.next()) {
      run.checkCancelled();
      add(rows);
    }
    memory.resize(held.byteSize());
    return scan();
  }

  /** Returns the {@link Batch#byteSize} of the rows. */
  public long add(Batch rows) {
    if (rows.rowCount() == 0) {
      return 0;
    }
    long bytes = rows.byteSize();
    long total = heldBytes + bytes;
    boolean fits = spilled == null
        ? !Footprint.isUnwieldyToBuild(total, (long) held.rowCount() + rows.rowCount())
            && memory.tryResize(Math.max(held.byteSize(), 2 * total))
        : total < account.workspace().chunkBytes(types.size()) && held.rowCount() < Batch.MAX_ROWS;
    if (fits) {
      held.append(rows);
      heldBytes = total;
    } else {
      spill().append(rows);
    }
    return bytes;
  }

  /** Moves every row to disk, where those that come later go too. */
  public SpilledRows spill() {
    SpilledRows onDisk = spilled;
    boolean first = onDisk == null;
    if (onDisk == null) {
      file = account.newFile();
      onDisk = new SpilledRows(file);
      spilled = onDisk;
    }
    onDisk.append(held.batch());
    held.truncate(0);
    heldBytes = 0;
    if (first) {
      held = new BatchBuilder(types, 0);
      memory.resize(0);
    }
    return onDisk;
  }

  public long rowCount() {
    return held.rowCount() + (spilled == null ? 0 : spilled.rowCount());
  }

  /** Every row, or null if they are on disk. */
  public @Nullable Batch inMemory() {
    return spilled == null ? held.batch() : null;
  }

  /** The rows so far. Once this has been called, any thread may call it until the next change. */
  public TableScan scan() {
    if (spilled == null) {
      return Splitter.ifLong(Slices.of(held.batch()), heldBytes, held.rowCount());
    }
    return held.rowCount() == 0 ? spilled : spill();
  }

  /** Drops the rows, and keeps the memory for the next. */
  public void clear() {
    held.truncate(0);
    heldBytes = 0;
    if (file != null) {
      file.close();
      file = null;
      spilled = null;
    }
  }

  /** Drops the rows and gives their memory back. */
  public void release() {
    clear();
    held = new BatchBuilder(types, 0);
    memory.resize(0);
  }
}
