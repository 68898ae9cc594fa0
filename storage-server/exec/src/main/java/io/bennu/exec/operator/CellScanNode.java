package io.bennu.exec.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.cell.ByteKeys;
import io.bennu.api.cell.CellFilter;
import io.bennu.api.cell.Cells;
import io.bennu.api.cell.KeyPrefixes;
import io.bennu.api.io.Bytes;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.api.mapping.MappedScan;
import io.bennu.api.mapping.MappedTables;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.scan.ScanRequest;
import io.bennu.api.scan.TableReader;
import io.bennu.api.scan.TableScan;
import io.bennu.exec.expr.Bindings;
import io.bennu.exec.expr.Condition;
import io.bennu.exec.expr.Exprs;
import io.bennu.exec.keys.KeySelector;
import io.bennu.exec.narrow.Sieve;
import io.bennu.exec.run.Node;
import io.bennu.exec.run.Run;
import io.bennu.exec.run.Stage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table's {@link Cells}. What the key filter says of the row's key, of the family, of the
 * qualifier and of the timestamp each narrows the read on its own. The whole filter then tests what
 * was read.
 */
final class CellScanNode implements Node {
  private final Plan.Scan scan;
  private final int width;
  private final List<Column> columns;
  private final KeySelector rows;
  private final Seeker seeker;

  /** Of family and qualifier together, which a comparison of row values bounds. */
  private final KeySelector names;

  private final KeySelector qualifiers;
  private final KeySelector timestamps;
  private final Condition.@Nullable Factory test;

  /** The wanted columns are those of the scan, each once. */
  CellScanNode(Plan.Scan scan, List<Column> wanted) {
    TableSchema cells = scan.table();
    int parts = cells.key().size() - Cells.KEY_PARTS;
    Expr filter = scan.keyFilter();
    this.scan = scan;
    width = wanted.size();
    columns = filter == null ? wanted : ScanNode.withKey(cells, wanted);
    test = filter == null
        ? null
        : Condition.compile(Exprs.moveFields(
            filter, part -> ScanNode.indexOf(columns, cells.key().get(part).column())));
    TableSchema table = Cells.shaped(cells, cells.key().subList(0, parts), List.of());
    Expr rowFilter = implied(filter, 0, parts);
    rows = new KeySelector(table, rowFilter);
    seeker = new Seeker(new Plan.Scan(table, wanted, rowFilter, scan.direction()), wanted);
    names = selector(parts, Cells.FAMILY, Cells.QUALIFIER);
    qualifiers = selector(parts + 1, Cells.QUALIFIER);
    timestamps = selector(parts + 2, Cells.TIMESTAMP);
  }

  private KeySelector selector(int first, Column... parts) {
    List<KeyPart> key =
        Stream.of(parts).map(column -> new KeyPart(column, false)).toList();
    return new KeySelector(
        Cells.shaped(scan.table(), key, List.of()),
        implied(scan.keyFilter(), first, first + parts.length));
  }

  /** What a filter implies of some key parts, numbered from 0. Null if nothing. */
  private static @Nullable Expr implied(@Nullable Expr filter, int from, int to) {
    if (!(filter instanceof Expr.Call call) || call.operands().isEmpty()) {
      return null;
    }
    if (call.operator() != Operator.AND && call.operator() != Operator.OR) {
      return call.operands().get(0) instanceof Expr.Field field
              && field.index() >= from
              && field.index() < to
          ? Exprs.moveFields(call, part -> part - from)
          : null;
    }
    List<Expr> terms = call.operands().stream()
        .flatMap(operand -> Stream.ofNullable(implied(operand, from, to)))
        .toList();
    if (terms.isEmpty()
        || (call.operator() == Operator.OR && terms.size() < call.operands().size())) {
      return null;
    }
    return terms.size() == 1 ? terms.get(0) : new Expr.Call(call.operator(), terms, call.type());
  }

  @Override
  public TableScan open(Run run, long rowGoal, Sieve sieve) {
    Bindings bindings = run.bindings();
    Seeker.Sought sought = sieve.keySets().isEmpty()
        ? null
        : seeker.seek(bindings, sieve.keySets(), () -> Long.MAX_VALUE);
    KeySelection keys = (sought == null ? rows.select(bindings) : sought.selected()).keys();
    ScanRequest request = new ScanRequest(scan.table(), columns, scan.direction(), scan.extent());
    CellFilter filter = cellFilter(bindings);
    TableReader cells =
        (asked, some, goal, blocks) -> run.tables().scan(asked.withCells(filter), some, goal, null);
    TableScan read = MappedTables.isShown(scan.table())
        ? new MappedScan(
            cells, request, new KeySelection.Ranges(KeyPrefixes.ranges(keys), null), rowGoal, null)
        : cells.scan(request, keys, rowGoal, null);
    return test == null ? read : Stage.firstColumns(Stage.filter(run, read, test), width);
  }

  private CellFilter cellFilter(Bindings bindings) {
    List<KeyRange> times = ranges(timestamps, bindings);
    if (times.isEmpty()) {
      return new CellFilter(List.of(), null, 0, 0, 1);
    }
    List<KeyRange> named = ranges(names, bindings);
    List<KeyRange> ofEach = ranges(qualifiers, bindings);
    List<CellFilter.Columns> wanted = new ArrayList<>();
    if (named.equals(List.of(KeyRange.ALL))) {
      ofEach.forEach(range -> wanted.add(new CellFilter.Columns(CellFilter.EVERY_FAMILY, range)));
    } else {
      for (String family : Cells.families(scan.table())) {
        List<KeyRange> own = KeyPrefixes.after(ByteKeys.of(family.getBytes(UTF_8)), named);
        if (!own.isEmpty()) {
          KeyPrefixes.between(
                  ofEach, own.get(0).start(), own.get(own.size() - 1).end())
              .forEach(range -> wanted.add(new CellFilter.Columns(family, range)));
        }
      }
    }
    return new CellFilter(
        wanted,
        null,
        timestampAt(times.get(0).start()),
        timestampAt(times.get(times.size() - 1).end()),
        CellFilter.ALL_VERSIONS);
  }

  private static List<KeyRange> ranges(KeySelector selector, Bindings bindings) {
    return KeyPrefixes.ranges(selector.select(bindings).keys());
  }

  private static long timestampAt(Key bound) {
    return bound.isMax()
        ? Long.MAX_VALUE
        : Bytes.getOrderedLong(Arrays.copyOf(bound.bytes(), Long.BYTES), 0);
  }
}
