package io.bennu.exec.operator;

import io.bennu.api.Lists;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.RowTimestamps;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.cell.Cells;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.key.KeySelection;
import io.bennu.api.mapping.MappedScan;
import io.bennu.api.mapping.MappedTables;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.scan.BlockFilter;
import io.bennu.api.scan.ScanRequest;
import io.bennu.api.scan.TableScan;
import io.bennu.api.vector.Batch;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.expr.BlockBounds;
import io.bennu.exec.expr.Condition;
import io.bennu.exec.expr.Exprs;
import io.bennu.exec.keys.KeySelector;
import io.bennu.exec.narrow.EarlyTests;
import io.bennu.exec.narrow.KeySet;
import io.bennu.exec.narrow.Sieve;
import io.bennu.exec.run.Node;
import io.bennu.exec.run.Run;
import io.bennu.exec.run.Stage;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads the keys that the key filter selects, and tests the rows too where that is not exact. */
final class ScanNode implements Node {
  /** With more terms, looking a row's key up is quicker than testing it against each. */
  private static final int MANY_TERMS = 32;

  private final KeySelector selector;
  private final Seeker seeker;
  private final ScanRequest request;

  /** Whether a part of the key is the row's time, and others come before it. */
  private final boolean timeInKey;

  private final @Nullable Expr keyFilter;

  /** Compiled when first needed, which it is not while the selected keys are exact. */
  private volatile @Nullable KeyTest keyTest;

  /** The key filter as a test of rows. */
  private static final class KeyTest {
    /** The same scan with the key's columns as well. */
    final ScanRequest request;

    final int[] keyColumns;
    final Condition.Factory condition;
    final BlockBounds bounds;
    final boolean manyTerms;

    KeyTest(ScanRequest narrow, Expr keyFilter) {
      TableSchema table = narrow.table();
      List<Column> all = withKey(table, narrow.columns());
      request = new ScanRequest(table, all, narrow.direction(), narrow.extent());
      keyColumns = Lists.mapToInts(table.key(), part -> indexOf(all, part.column()));
      Expr ofColumns = Exprs.moveFields(keyFilter, part -> keyColumns[part]);
      condition = Condition.compile(ofColumns);
      bounds = new BlockBounds(ofColumns);
      manyTerms = terms(keyFilter) > MANY_TERMS;
    }
  }

  ScanNode(Plan.Scan scan, List<Column> columns) {
    TableSchema table = scan.table();
    keyFilter = scan.keyFilter();
    selector = new KeySelector(table, keyFilter);
    seeker = new Seeker(scan, columns);
    request = new ScanRequest(table, columns, scan.direction(), scan.extent());
    timeInKey = RowTimestamps.keyIndex(table) > 0;
  }

  /**
   * A request may name each column only once, so a projection repeats those that are wanted twice.
   */
  static Node of(Plan.Scan scan) {
    List<Column> distinct = distinct(scan.columns());
    Node node = Cells.isCells(scan.table())
        ? new CellScanNode(scan, distinct)
        : new ScanNode(scan, distinct);
    if (distinct.size() == scan.columns().size()) {
      return node;
    }
    return new ProjectNode(
        node,
        scan.columns().stream()
            .<Expr>map(column -> new Expr.Field(indexOf(distinct, column), column.type()))
            .toList());
  }

  private static List<Column> distinct(List<Column> columns) {
    Set<Integer> seen = new HashSet<>();
    return Lists.filter(columns, column -> seen.add(column.id()));
  }

  static List<Column> withKey(TableSchema table, List<Column> columns) {
    return distinct(Lists.concat(columns, Lists.map(table.key(), KeyPart::column)));
  }

  static int indexOf(List<Column> columns, Column wanted) {
    return Lists.map(columns, Column::id).indexOf(wanted.id());
  }

  private static int terms(Expr filter) {
    return filter instanceof Expr.Call call
            && (call.operator() == Operator.AND || call.operator() == Operator.OR)
        ? filter.operands().stream().mapToInt(ScanNode::terms).sum()
        : 1;
  }

  @Override
  public TableScan open(Run run, long rowGoal, Sieve sieve) {
    if (sieve.keySets().isEmpty()) {
      return read(run, selector.select(run.bindings()), rowGoal, sieve.blocks());
    }
    Seeker.Sought sought = seek(run, sieve);
    KeySelector.Selected selected = sought.selected();
    List<KeySet> untested = sought.untested();
    if (untested.isEmpty()) {
      return read(run, selected, rowGoal, sieve.blocks());
    }
    EarlyTests tests = new EarlyTests(untested);
    return Stage.filter(
        run, read(run, selected, rowGoal, tests.blocks(sieve.blocks())), bindings -> tests.rows());
  }

  /** The keys to read, which a key set narrows if that pays. */
  Seeker.Sought seek(Run run, Sieve sieve) {
    Seeker.Sought sought = seeker.seek(
        run.bindings(),
        sieve.keySets(),
        () -> scan(run, request, selector.select(run.bindings()).keys(), ALL_ROWS, null)
            .rowEstimate());
    return sought != null
        ? sought
        : new Seeker.Sought(selector.select(run.bindings()), sieve.keySets());
  }

  ScanRequest request() {
    return request;
  }

  private TableScan read(
      Run run, KeySelector.Selected selected, long rowGoal, @Nullable BlockFilter blocks) {
    boolean bounded =
        selected.keys() instanceof KeySelection.Ranges && (timeInKey || !selected.exact());
    if (keyFilter == null || (selected.exact() && !bounded)) {
      return scan(run, request, selected.keys(), rowGoal, blocks);
    }
    KeyTest known = keyTest;
    KeyTest byKey = known != null ? known : new KeyTest(request, keyFilter);
    if (known == null) {
      keyTest = byKey;
    }
    TableScan wide = scan(
        run,
        byKey.request,
        selected.keys(),
        rowGoal,
        bounded ? byKey.bounds.bind(run.bindings(), blocks) : blocks);
    Predicate<byte[]> test = selected.test();
    Condition.Factory condition = byKey.manyTerms && test != null
        ? bindings -> lookingUp(test, byKey.keyColumns)
        : byKey.condition;
    TableScan matching = selected.exact() ? wide : Stage.filter(run, wide, condition);
    return Stage.firstColumns(matching, request.columns().size());
  }

  /** A scan that may leave out every row but one of those with the same first parts of the key. */
  static Node ofPrefixes(Plan.Scan scan, int parts) {
    ScanNode whole = new ScanNode(scan, scan.columns());
    PrefixHops hops = new PrefixHops(scan, parts);
    return (run, rowGoal, sieve) -> {
      KeySelector.Selected selected = whole.selector.select(run.bindings());
      return sieve.keySets().isEmpty()
              && selected.exact()
              && selected.keys() instanceof KeySelection.Ranges keys
          ? hops.read(run, keys.ranges(), whole.request)
          : whole.open(run, rowGoal, sieve);
    };
  }

  private static TableScan scan(
      Run run, ScanRequest request, KeySelection keys, long rowGoal, @Nullable BlockFilter blocks) {
    return MappedTables.isShown(request.table())
        ? new MappedScan(run.tables(), request, keys, rowGoal, blocks)
        : run.tables().scan(request, keys, rowGoal, blocks);
  }

  private Condition lookingUp(Predicate<byte[]> test, int[] keyColumns) {
    KeyCodec codec = new KeyCodec(request.table());
    ByteWriter key = new ByteWriter(64);
    return (rows, out) -> {
      Batch keys =
          Batches.withColumns(rows, keyColumns.length, part -> rows.column(keyColumns[part]));
      int kept = 0;
      for (int row = 0; row < rows.rowCount(); row++) {
        int position = rows.position(row);
        key.truncate(0);
        codec.encode(keys, position, key);
        out[kept] = position;
        kept += test.test(key.array()) ? 1 : 0;
      }
      return kept;
    };
  }
}
