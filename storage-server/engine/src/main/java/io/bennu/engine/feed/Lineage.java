package io.bennu.engine.feed;

import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.journal.Mark;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The tables that have held one name's rows up to a commit: TRUNCATE makes a new one. */
public final class Lineage {
  /**
   * The part of it that a read covers.
   *
   * @param sources oldest first, with a TRUNCATE between each and the next
   * @param since no position before this is one of the feed's
   * @param restored whether FLASHBACK then brought rows back, which no change tells of
   * @param cutOff whether the read asks for more, of tables that the catalog has forgotten
   */
  record Stretch(List<Source> sources, Mark since, boolean restored, boolean cutOff) {}

  private final Catalog catalog;
  private final Table table;
  private final long lastCommit;

  public Lineage(Catalog catalog, Table today, long lastCommit) {
    this.catalog = catalog;
    this.table = today.atCommit(lastCommit);
    this.lastCommit = lastCommit;
  }

  /** The one that holds the rows at the last commit. */
  Table table() {
    return table;
  }

  long lastCommit() {
    return lastCommit;
  }

  /** The commit that made that table, or last brought it back. */
  long began() {
    return lastStart(table, lastCommit).commit();
  }

  Stretch from(FeedStart start) {
    List<Source> sources = new ArrayList<>(List.of(Source.of(table)));
    Table each = table;
    for (long by = lastCommit; ; ) {
      Definition.Version began = lastStart(each, by);
      Mark since = new Mark(began.commit(), began.commit());
      Definition.Absence absence = began.ends();
      boolean goesBack = start.admits(since)
          && (absence == null
              ? began.replaces() != 0
              : began.replaces() == 0 && isBackAsItWas(each, absence, start));
      Table earlier = absence == null ? catalog.lookUp(began.replaces()) : each;
      if (!goesBack || earlier == null) {
        Collections.reverse(sources);
        return new Stretch(sources, since, absence != null, goesBack);
      }
      by = began.commit() - 1;
      if (absence == null) {
        each = earlier;
        sources.add(Source.of(each));
      }
    }
  }

  private static Definition.Version lastStart(Table table, long commit) {
    List<Definition.Version> starts = table.definition().starts();
    int index = starts.size() - 1;
    while (index > 0 && starts.get(index).commit() > commit) {
      index--;
    }
    return starts.get(index);
  }

  /** Whether a DROP was undone, and the reader has followed no other table of the name since. */
  private boolean isBackAsItWas(Table back, Definition.Absence absence, FeedStart start) {
    return start.position() < absence.commit()
        && catalog.all().stream()
            .flatMap(other -> other.definition().starts().stream())
            .noneMatch(
                began -> began.replaces() == back.id() && began.commit() == absence.commit());
  }
}
