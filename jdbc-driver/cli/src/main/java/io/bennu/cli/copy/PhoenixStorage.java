package io.bennu.cli.copy;

import static io.bennu.cli.copy.PhoenixSource.call;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.bennu.api.catalog.Ddl;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** What only HBase knows of a Phoenix table, through the classes in Phoenix's client. */
final class PhoenixStorage {
  /** The families of local indexes. */
  private static final String INDEX_FAMILY = "L#";

  /** An HBase family's settings. The TTL is in seconds, and the greatest int is none. */
  record Family(String name, int versions, int ttl, String keepDeleted, String compression) {}

  private final PhoenixSource source;
  private final Object services;
  private final byte[] physicalName;

  PhoenixStorage(PhoenixSource source, PhoenixObject table) throws SQLException {
    this.source = source;
    this.services = call(source.connections().global(), "getQueryServices");
    String schema = table.name().schema();
    String separator = table.row().is("IS_NAMESPACE_MAPPED") ? ":" : ".";
    String own = table.row().text("PHYSICAL_TABLE_NAME");
    this.physicalName = ((schema.isEmpty() ? "" : schema + separator)
            + (own.isEmpty() ? table.name().name() : own))
        .getBytes(UTF_8);
  }

  List<Family> families() throws SQLException {
    List<Family> families = new ArrayList<>();
    Object descriptor = call(services, "getTableDescriptor", physicalName);
    for (Object family : (Object[]) call(descriptor, "getColumnFamilies")) {
      String name = (String) call(family, "getNameAsString");
      if (!name.startsWith(INDEX_FAMILY)) {
        families.add(new Family(
            name,
            (Integer) call(family, "getMaxVersions"),
            (Integer) call(family, "getTimeToLive"),
            call(family, "getKeepDeletedCells").toString(),
            call(family, "getCompressionType").toString()));
      }
    }
    return families;
  }

  /**
   * The names of the cells that no column declares. The servers read the table, and send only the
   * keys of those cells. It stops once it has more than the limit.
   */
  Set<Ddl.ColumnName> undeclared(List<PhoenixColumn> declared, int limit, Report report)
      throws IOException, SQLException {
    Set<Ddl.ColumnName> found = new TreeSet<>(
        Comparator.comparing(Ddl.ColumnName::family).thenComparing(Ddl.ColumnName::name));
    for (Family family : families()) {
      try (Closeable table = (Closeable) call(services, "getTable", physicalName);
          Closeable rows = (Closeable) call(table, "getScanner", scan(family.name, declared))) {
        for (Object row : (Iterable<?>) rows) {
          report.requireGoingOn();
          for (Object cell : (Object[]) call(row, "rawCells")) {
            byte[] qualifier = (byte[])
                call(source.load("org.apache.hadoop.hbase.CellUtil"), "cloneQualifier", cell);
            found.add(new Ddl.ColumnName(family.name, new String(qualifier, UTF_8)));
          }
          if (found.size() > limit) {
            return found;
          }
        }
      }
    }
    return found;
  }

  private Object scan(String family, List<PhoenixColumn> declared) throws SQLException {
    String hbase = "org.apache.hadoop.hbase.";
    Object names = source.create(hbase + "filter.RegexStringComparator", others(family, declared));
    call(names, "setCharset", ISO_8859_1);
    Object equal = call(source.load(hbase + "CompareOperator"), "valueOf", "EQUAL");
    List<Object> filters = List.of(
        source.create(hbase + "filter.QualifierFilter", equal, names),
        source.create(hbase + "filter.KeyOnlyFilter"));
    Object scan = source.create(hbase + "client.Scan");
    call(scan, "addFamily", family.getBytes(UTF_8));
    call(scan, "setCacheBlocks", false);
    call(scan, "setAllowPartialResults", true);
    return call(scan, "setFilter", source.create(hbase + "filter.FilterList", filters));
  }

  /**
   * A pattern over bytes. It leaves out Phoenix's own cells too: the marker, the notes of dynamic
   * columns' types, and the numbers of dropped columns, which do not start as text does.
   */
  private static String others(String family, List<PhoenixColumn> declared) {
    return declared.stream()
        .filter(column -> column.family().equals(family))
        .map(column -> "|" + HexFormat.of().withPrefix("\\x").formatHex(column.qualifier()))
        .distinct()
        .collect(joining("", "\\A(?![\\x00-\\x1f\\x80-\\xbf]|D#|(?:_0", ")\\z)"));
  }
}
