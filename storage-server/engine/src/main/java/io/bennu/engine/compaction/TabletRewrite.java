package io.bennu.engine.compaction;

import io.bennu.api.key.KeyRange;
import io.bennu.engine.blob.BlobStore;
import io.bennu.engine.block.Group;
import io.bennu.engine.block.NewRows;
import io.bennu.engine.block.Rows;
import io.bennu.engine.scan.RowSource;
import io.bennu.engine.tablet.Cut;
import io.bennu.engine.tablet.Run;
import io.bennu.engine.tablet.Tablet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Writes the blobs of the tablets that will take one tablet's place, and hold all of it up to a
 * commit.
 */
final class TabletRewrite {
  /** A minor compaction leaves fewer runs than this. */
  private static final int MAX_RUNS = 8;

  private final Tablet tablet;
  private final Cut cut;
  private final Depth depth;
  private final Expiry expiry;
  private final Surplus surplus;
  private final Sizes sizes;
  private final BlobStore blobs;
  private final GroupWriter writer;
  private final PatchChoice choice;

  /** {@code betweenGroups} runs each time that a group has been written. */
  TabletRewrite(
      Tablet tablet,
      Cut cut,
      Depth depth,
      Expiry expiry,
      Sizes sizes,
      BlobStore blobs,
      Runnable betweenGroups) {
    this.tablet = tablet;
    this.cut = cut;
    this.depth = depth;
    this.expiry = expiry;
    this.surplus = new Surplus(expiry, cut.commit());
    this.sizes = sizes;
    this.blobs = blobs;
    this.writer = new GroupWriter(expiry, cut.commit(), this::kept, sizes, blobs, betweenGroups);
    this.choice = new PatchChoice(sizes);
  }

  /** As {@link PatchChoice#hurry}. */
  TabletRewrite hurried() {
    choice.hurry();
    return this;
  }

  /**
   * The first of the tablets has the old one's id, and the others take theirs from the supplier.
   */
  List<Tablet> run(LongSupplier newIds) {
    Splits splits = new Splits(sizes);
    Rows newRows = sortedNewRows();
    int keptRuns = depth == Depth.MINOR ? runsToKeep() : 0;
    if (keptRuns == 0) {
      List<Group> merged = merge(0, newRows, tablet.range());
      return withOneRunEach(merged, splits.cut(tablet.range(), merged.stream()), newIds);
    }
    List<KeyRange> ranges = splits.isDue(tablet.storedRows(), tablet.storedBytes())
        ? splits.cut(tablet.range(), tablet.runs().stream().flatMap(run -> run.groups().stream()))
        : List.of(tablet.range());
    List<List<Run>> runs =
        ranges.stream().map(range -> runsIn(range, keptRuns, newRows)).toList();
    return successors(ranges, runs, newIds);
  }

  /** A split leaves the runs apart, and so rewrites only the groups that it cuts through. */
  private List<Run> runsIn(KeyRange range, int keptRuns, Rows newRows) {
    List<Run> runs = new ArrayList<>();
    for (int run = 0; run < keptRuns; run++) {
      if (!range.equals(tablet.range())) {
        addWritten(writer.write(List.of(source(run, range))), runs);
        continue;
      }
      List<Group> groups = patchGroups(run);
      if (!groups.isEmpty()) {
        runs.add(tablet.runs().get(run).withGroups(groups, blobs));
      }
    }
    addWritten(merge(keptRuns, newRows, range), runs);
    return runs;
  }

  /** Makes a run of the groups that the writer has just returned, if there are any. */
  private void addWritten(List<Group> groups, List<Run> runs) {
    if (!groups.isEmpty()) {
      runs.add(Run.create(groups, writer.hashes(), 0, rowsOf(groups), blobs));
    }
  }

  private static int rowsOf(List<Group> groups) {
    return groups.stream().mapToInt(Group::rowCount).sum();
  }

  /**
   * When runs pile up, the newest ones merge, down to the first that is larger than they together.
   */
  private int runsToKeep() {
    List<Run> runs = tablet.runs();
    int kept = runs.size();
    if (kept + 1 >= MAX_RUNS && cut.newRows().rowCount() > 0) {
      long rows = cut.newRows().rowCount();
      while (kept > 0 && (kept + 2 >= MAX_RUNS || runs.get(kept - 1).rowCount() <= rows)) {
        rows += runs.get(--kept).rowCount();
      }
    }
    return kept;
  }

  private Rows sortedNewRows() {
    NewRows newRows = cut.newRows();
    int[] sorted = Arrays.stream(tablet.delta().order().sortAll(newRows))
        .filter(row -> row < newRows.rowCount())
        .toArray();
    return newRows.forOnePass(sorted, tablet.newRows().changes());
  }

  /** Writes what lies in the range of the new rows, and of the runs from one on. */
  private List<Group> merge(int firstRun, Rows newRows, KeyRange range) {
    List<RowSource> sources = new ArrayList<>();
    for (int run = firstRun; run < tablet.runs().size(); run++) {
      sources.add(source(run, range));
    }
    sources.add(RowSource.of(within(range, newRows)));
    return writer.write(sources);
  }

  private RowSource source(int run, KeyRange range) {
    int first = tablet.runs().get(run).groupFrom(range.start());
    int count = tablet.runs().get(run).groupsBefore(range.end()) - first;
    return RowSource.of(count, false, index -> {
      Rows all = tablet.group(run, first + index);
      return index == 0 || index == count - 1 ? within(range, all) : all;
    });
  }

  private static Rows within(KeyRange range, Rows sorted) {
    int start = sorted.search(range.start(), 0);
    return sorted.slice(start, sorted.search(range.end(), start));
  }

  /** The group that takes a whole group's place in a merge, or null to have it rewritten. */
  private @Nullable Group kept(Rows rows) {
    Group group = (Group) rows.block();
    if (2 * group.rowCount() < sizes.groupRows() && 2 * Run.byteSize(group) < sizes.groupBytes()) {
      return null;
    } else if (depth == Depth.MINOR && rows.isChanged()) {
      return patched(rows);
    }
    boolean reusable = !rows.isChanged()
        && surplus.share(group) == 0
        && (depth != Depth.MAJOR
            || (group.summary().historyBytes() == 0 && !surplus.mayHaveExpired(group)));
    return reusable ? group : null;
  }

  /** Null if it is to be rewritten instead. */
  private @Nullable Group patched(Rows rows) {
    Group group = (Group) rows.block();
    if (rows.changes().count() == 0) {
      return group;
    }
    return choice.rewrites(rows)
        ? null
        : group.withPatch(group.patches().then(rows, cut.commit(), blobs));
  }

  private List<Group> patchGroups(int run) {
    List<Group> groups = new ArrayList<>();
    for (int index = 0; index < tablet.runs().get(run).groupCount(); index++) {
      Rows rows = tablet.group(run, index);
      Group patched = patched(rows);
      groups.addAll(patched == null ? writer.rewrite(rows) : List.of(patched));
    }
    return groups;
  }

  /** Shares out the groups that the writer has just returned. */
  private List<Tablet> withOneRunEach(
      List<Group> groups, List<KeyRange> ranges, LongSupplier newIds) {
    List<List<Run>> runs = new ArrayList<>();
    int firstRow = 0;
    for (KeyRange range : ranges) {
      List<Group> own = groups.stream()
          .filter(group -> range.start().compareTo(group.summary().firstKey()) <= 0
              && range.end().compareTo(group.summary().firstKey()) > 0)
          .toList();
      int endRow = firstRow + rowsOf(own);
      runs.add(
          own.isEmpty()
              ? List.of()
              : List.of(Run.create(own, writer.hashes(), firstRow, endRow, blobs)));
      firstRow = endRow;
    }
    return successors(ranges, runs, newIds);
  }

  private List<Tablet> successors(
      List<KeyRange> ranges, List<List<Run>> runs, LongSupplier newIds) {
    List<Tablet> tablets = new ArrayList<>();
    for (int i = 0; i < ranges.size(); i++) {
      long id = i == 0 ? tablet.id() : newIds.getAsLong();
      tablets.add(new Tablet(id, ranges.get(i), runs.get(i), cut.commit(), expiry.horizon()));
    }
    return tablets;
  }
}
