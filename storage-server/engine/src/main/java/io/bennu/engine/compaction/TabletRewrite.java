package io.bennu.engine.compaction;

import io.bennu.api.key.Key;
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
  private static final int MAX_RUNS = 6;

  /** A tablet splits at this many times the size that a split aims at. */
  private static final int SPLIT_FACTOR = 3;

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

  /**
   * The first of the tablets has the old one's id, and the others take theirs from the supplier.
   */
  List<Tablet> run(LongSupplier newIds) {
    boolean oversized =
        share(tablet.storedRows() + cut.newRows().rowCount(), tablet.storedBytes()) >= SPLIT_FACTOR;
    int keptRuns = depth == Depth.MINOR && !oversized ? runsToKeep() : 0;
    List<Run> runs = new ArrayList<>();
    for (int run = 0; run < keptRuns; run++) {
      List<Group> groups = patchGroups(run);
      if (!groups.isEmpty()) {
        runs.add(tablet.runs().get(run).withGroups(groups, blobs));
      }
    }
    List<Group> merged = writer.write(sourcesFrom(keptRuns));
    if (runs.isEmpty() && !merged.isEmpty()) {
      return split(merged, newIds);
    }
    if (!merged.isEmpty()) {
      runs.add(Run.create(
          merged, writer.hashes(), 0, merged.stream().mapToInt(Group::rowCount).sum(), blobs));
    }
    return List.of(successor(tablet.id(), tablet.range(), runs));
  }

  /** A size as a multiple of what a split aims at. */
  private double share(long rows, long bytes) {
    return Math.max((double) rows / sizes.tabletRows(), (double) bytes / sizes.tabletBytes());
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

  private List<RowSource> sourcesFrom(int firstRun) {
    List<RowSource> sources = new ArrayList<>();
    for (int run = firstRun; run < tablet.runs().size(); run++) {
      int thisRun = run;
      sources.add(RowSource.of(
          tablet.runs().get(run).groups().size(), false, group -> tablet.group(thisRun, group)));
    }
    NewRows newRows = cut.newRows();
    int[] sorted = Arrays.stream(tablet.delta().order().sortAll(newRows))
        .filter(row -> row < newRows.rowCount())
        .toArray();
    sources.add(
        RowSource.of(newRows.forOnePass(sorted, tablet.newRows().changes())));
    return sources;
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
        : group.withPatch(group.patches().then(rows.changes(), cut.commit(), blobs));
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

  /** Makes tablets of about equal size, each with one run. */
  private List<Tablet> split(List<Group> groups, LongSupplier newIds) {
    double total = groups.stream().mapToDouble(this::share).sum();
    double each = total / Math.max(1, Math.floor(total));
    List<Tablet> tablets = new ArrayList<>();
    Key start = tablet.range().start();
    double filled = 0;
    for (int first = 0, next = 0, firstRow = 0, endRow = 0; next < groups.size(); ) {
      filled += share(groups.get(next));
      endRow += groups.get(next++).rowCount();
      if (next == groups.size() || filled >= each * (tablets.size() + 1)) {
        Key end = next == groups.size()
            ? tablet.range().end()
            : groups.get(next).summary().firstKey();
        Run run = Run.create(groups.subList(first, next), writer.hashes(), firstRow, endRow, blobs);
        tablets.add(successor(
            first == 0 ? tablet.id() : newIds.getAsLong(), new KeyRange(start, end), List.of(run)));
        start = end;
        first = next;
        firstRow = endRow;
      }
    }
    return tablets;
  }

  private double share(Group group) {
    return share(group.rowCount(), Run.byteSize(group));
  }

  private Tablet successor(long id, KeyRange range, List<Run> runs) {
    return new Tablet(id, range, runs, cut.commit(), expiry.horizon());
  }
}
