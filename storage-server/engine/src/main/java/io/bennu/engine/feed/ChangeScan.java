package io.bennu.engine.feed;

import io.bennu.api.error.SqlError;
import io.bennu.api.key.Key;
import io.bennu.api.scan.TableScan;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.engine.block.Rows;
import io.bennu.engine.journal.Entries;
import io.bennu.engine.journal.KeyPage;
import io.bennu.engine.journal.Mark;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Walks journals in order, and turns the entries that are wanted into batches of changes. */
final class ChangeScan implements TableScan.PieceReader {
  /** Roughly what gathering a version costs, which moving it to an archive would spare. */
  private static final int NANOS_PER_VERSION = 10;

  private static final int MANY_VERSIONS = 256;

  private final List<Source> sources;
  private final Wanted wanted;
  private final ChangeLayout layout;
  private final Feed.Reader reader;
  private final long rowGoal;
  private long visited;
  private int sourceIndex;
  private int page;
  private int entry;

  /** A TRUNCATE lies between each source and the next. */
  ChangeScan(
      List<Source> sources, Wanted wanted, ChangeLayout layout, long rowGoal, Feed.Reader reader) {
    this.sources = sources;
    this.wanted = wanted;
    this.layout = layout;
    this.reader = reader;
    this.rowGoal = Math.max(1, rowGoal);
  }

  @Override
  public void open(int piece) {
    enter(0);
  }

  private void enter(int index) {
    sourceIndex = index;
    Entries.Place first = sources.get(index).entries().first(wanted.start()::admits);
    page = first.page();
    entry = first.entry();
  }

  @Override
  public @Nullable Batch next() {
    ChangeBatch batch = new ChangeBatch(layout);
    while (batch.isEmpty()) {
      if (reader.cancelled().getAsBoolean()) {
        throw SqlError.CANCELLED.with("The statement was cancelled.");
      }
      Source source = sources.get(sourceIndex);
      if (page < source.entries().pageCount()) {
        readPage(source, batch);
      } else if (sourceIndex + 1 < sources.size()) {
        enter(sourceIndex + 1);
        long created =
            sources.get(sourceIndex).table().definition().versions().get(0).commit();
        batch.addWithoutRow(new Mark(created, created));
      } else {
        return null;
      }
    }
    return batch.build();
  }

  private void readPage(Source source, ChangeBatch batch) {
    Entries entries = source.entries();
    Mark previous = page == 0 ? Mark.NONE : entries.page(page - 1).last();
    if (previous.commit() > wanted.lastCommit()) {
      page = entries.pageCount();
      return;
    }
    if (wanted.mayLieBetween(previous, entries.page(page).last(), layout)) {
      KeyPage keys = entries.page(page).read();
      readEntries(source, keys, batch);
      if (entry < keys.count()) {
        return;
      }
    }
    page++;
    entry = 0;
  }

  private void readEntries(Source source, KeyPage keys, ChangeBatch batch) {
    // Up to the goal no entry is read in vain. Past it some were left out, so the steps double.
    long rows = Math.min(Batch.MAX_ROWS, visited < rowGoal ? rowGoal - visited : visited);
    int end = (int) Math.min(keys.count(), entry + rows);
    visited += end - entry;
    long needed = Math.min(wanted.lastCommit(), keys.mark(end - 1).commit());
    RowReplay.Reading reading = layout.reading(source.table());
    BytesVector stored = keys.keys();
    Map<Key, RowReplay> replays = new HashMap<>();
    for (; entry < end && !batch.isFull(); entry++) {
      Rows row = isWanted(source, keys) ? source.find(stored, entry) : null;
      if (row == null) {
        continue;
      }
      Mark mark = keys.mark(entry);
      Key key = Key.copyOf(stored.data(), stored.start(entry), stored.end(entry));
      RowReplay replay = replays.remove(key);
      replay = replay == null ? reader.busyRows().take(key) : replay;
      if (replay == null || !replay.goesOnWith(mark.commit(), reading)) {
        replay = new RowReplay(row, reading, mark.commit(), needed, wanted.lastCommit());
        if (replay.versionsRead() > MANY_VERSIONS && row.changes().touches(row.from())) {
          long nanos = (long) NANOS_PER_VERSION * replay.versionsRead();
          reader.wasted().accept(source.tabletOf(stored, entry), nanos);
        }
      }
      RowReplay.Step step = replay.step(row, mark.commit());
      if (step != null) {
        batch.add(mark, row, step);
      }
      if (!replay.isDone()) {
        replays.put(key, replay);
      }
    }
    replays.forEach(reader.busyRows()::offer);
  }

  private boolean isWanted(Source source, KeyPage keys) {
    BytesVector stored = keys.keys();
    int start = stored.start(entry) + source.table().rowKeys().saltBytes();
    if (!wanted.hasKey(stored.data(), start, stored.end(entry))) {
      return false;
    }
    Mark mark = keys.mark(entry);
    return mark.commit() <= wanted.lastCommit() && wanted.mayLieBetween(mark, mark, layout);
  }
}
