package io.bennu.engine.feed;

import io.bennu.api.ReadView;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.journal.Mark;
import io.bennu.engine.journal.MarkedKeys;
import io.bennu.engine.scan.RowSource;
import io.bennu.engine.shared.Needs;
import io.bennu.engine.shared.SharedRows;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Goes through the changes of a table in a cluster, and fetches their rows a batch at a time. */
final class SharedWalk implements Source.Walk {
  private static final long MAX_FETCHED_BYTES = 16 << 20;

  private record Keys(List<SharedRows.Written> entries, BytesVector keys) implements MarkedKeys {
    @Override
    public int count() {
      return entries.size();
    }

    @Override
    public Mark mark(int entry) {
      return entries.get(entry).mark();
    }
  }

  private final SharedSource source;
  private final long lastCommit;
  private final Feed.Reader reader;
  private @Nullable Backlog backlog;
  private long after;
  private Map<Key, Rows> fetched = Map.of();

  SharedWalk(SharedSource source, long after, Wanted wanted, Feed.Reader reader) {
    this.source = source;
    this.after = after;
    this.lastCommit = wanted.lastCommit();
    this.reader = reader;
    this.backlog = reader.busyRows().backlog();
  }

  @Override
  public Source.@Nullable Page next() {
    Backlog known = backlog;
    if (known == null || !known.covers(source.table().id(), after)) {
      known = find(after);
    }
    if (known.indexAfter(after) == known.entries().size() && known.wholeCommit() < lastCommit) {
      known = find(known.upTo());
    }
    List<SharedRows.Written> entries = known.entries();
    int first = known.indexAfter(after);
    if (first == entries.size() || entries.get(first).mark().commit() > lastCommit) {
      return null;
    }
    List<SharedRows.Written> page =
        entries.subList(first, Math.min(entries.size(), first + Batch.MAX_ROWS));
    BytesVectorBuilder keys = new BytesVectorBuilder(page.size());
    page.forEach(each -> keys.append(each.key().bytes(), 0, each.key().bytes().length));
    after = page.get(page.size() - 1).mark().position();
    return new Source.Page(new Keys(page, keys.vector()), 0);
  }

  private Backlog find(long from) {
    Backlog found = Backlog.find(source, after, from, lastCommit, reader.cancelled());
    backlog = found;
    reader.busyRows().keep(found);
    return found;
  }

  @Override
  public int prepare(MarkedKeys keys, int from, int to, IntPredicate wanted) {
    for (int end = to; ; end = (from + end) / 2) {
      Map<Key, Rows> rows = new HashMap<>();
      Set<Key> missing = new TreeSet<>();
      IntStream.range(from, end)
          .filter(wanted)
          .mapToObj(entry -> KeySearch.keyAt(keys.keys(), entry))
          .forEach(key -> {
            Rows known = fetched.get(key);
            if (known == null) {
              missing.add(key);
            } else {
              rows.put(key, known);
            }
          });
      if (missing.isEmpty() || fetch(missing, keys.mark(from).position() - 1, rows)) {
        fetched = rows;
        return end;
      }
    }
  }

  /** False if there are several rows, and they take too much memory. */
  private boolean fetch(Set<Key> keys, long position, Map<Key, Rows> found) {
    RowSource sets = source
        .rows()
        .needing(Needs.changesAfter(position))
        .read(new SharedRows.Read(
            keys.stream().map(KeyRange::only).toList(),
            false,
            null,
            new Visibility(lastCommit, ReadView.UNBOUNDED),
            keys.size()));
    long bytes = 0;
    for (Rows rows = sets.next(); rows != null; rows = sets.next()) {
      if (bytes > MAX_FETCHED_BYTES) {
        return false;
      }
      bytes += (long) rows.block().bytesPerRow() * rows.count();
      for (int row = 0; row < rows.count(); row++) {
        found.put(KeySearch.keyAt(rows.keys(), rows.row(row)), rows.slice(row, row + 1));
      }
    }
    return true;
  }

  @Override
  public @Nullable Rows find(BytesVector keys, int entry) {
    return fetched.get(KeySearch.keyAt(keys, entry));
  }
}
