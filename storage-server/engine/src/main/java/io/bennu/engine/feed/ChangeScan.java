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
  private int batchRows;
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
    this.batchRows = (int) Math.max(1, Math.min(Batch.MAX_ROWS, rowGoal));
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
        long created = sources.get(sourceIndex).table().definition().versions().get(0).commit();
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
    int end = Math.min(keys.count(), entry + batchRows);
    long lastCommit = Math.min(wanted.lastCommit(), keys.mark(end - 1).commit());
    RowReplay.Reading reading = layout.reading(source.table().definition().lifetimes());
    BytesVector stored = keys.keys();
    int salt = source.table().rowKeys().saltBytes();
    Map<Key, RowReplay> replays = new HashMap<>();
    for (; entry < end && !batch.isFull(); entry++) {
      if (!wanted.hasKey(stored.data(), stored.start(entry) + salt, stored.end(entry))) {
        continue;
      }
      Mark mark = keys.mark(entry);
      if (mark.commit() > lastCommit || !wanted.mayLieBetween(mark, mark, layout)) {
        continue;
      }
      // A commit has each key once, so only a row that later commits may write is remembered.
      Key key = Key.copyOf(stored.data(), stored.start(entry), stored.end(entry));
      RowReplay replay = replays.get(key);
      if (replay == null) {
        Rows row = source.find(stored, entry);
        if (row == null) {
          continue;
        }
        replay = new RowReplay(row, reading, mark.commit(), lastCommit);
        if (mark.commit() < lastCommit) {
          replays.put(key, replay);
        }
        if (replay.versionsRead() > MANY_VERSIONS && row.changes().touches(row.from())) {
          reader
              .wasted()
              .accept(source.tabletOf(stored, entry), (long) NANOS_PER_VERSION * replay.versionsRead());
        }
      }
      RowReplay.Step step = replay.step(mark.commit());
      if (step != null) {
        batch.add(mark, replay.row(), step);
      }
    }
    batchRows = Math.min(Batch.MAX_ROWS, 2 * batchRows);
  }
}
