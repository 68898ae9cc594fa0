package io.bennu.cli.copy;

import static io.bennu.api.catalog.RowExpression.quoted;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.bennu.api.Lists;
import io.bennu.api.catalog.TableName;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The statements that make Phoenix's objects in Bennu. Tables and views get provisional names.
 *
 * @param suffix what such a name has after the real one
 */
record PhoenixDdl(String suffix) {
  private static final String NAME = "(?:\"[^\"]*\"|[^\\s\".])+";
  private static final Pattern VIEW =
      Pattern.compile("(?is)SELECT \\* FROM " + NAME + "(?:\\." + NAME + ")?(.*)");
  private static final int LOCAL_INDEX = 2;
  private static final int UNCOVERED_INDEX = 3;

  static String sql(TableName name) {
    return (name.schema().isEmpty() ? "" : quoted(name.schema()) + ".") + quoted(name.name());
  }

  String provisional(PhoenixObject object) {
    return sql(new TableName(object.name().schema(), object.name().name() + suffix));
  }

  /** Without its TTL, so that no row expires before it is verified. */
  String table(PhoenixObject table, List<PhoenixStorage.Family> families) {
    String keyName = table.row().text("PK_NAME");
    String key = table.key().stream()
        .map(part -> part.sql()
            + (part.isDescending() ? " DESC" : "")
            + (part.row().is("IS_ROW_TIMESTAMP") ? " ROW_TIMESTAMP" : ""))
        .collect(joining(", "));
    return "CREATE TABLE %s (%s, %sPRIMARY KEY (%s)) %s"
        .formatted(
            provisional(table),
            definitions(table),
            keyName.isEmpty() ? "" : "CONSTRAINT " + quoted(keyName) + " ",
            key,
            String.join(", ", options(table, families)));
  }

  private static String definitions(PhoenixObject object) {
    return object.ownColumns().stream().map(PhoenixColumn::definition).collect(joining(", "));
  }

  private static List<String> options(PhoenixObject table, List<PhoenixStorage.Family> families) {
    PhoenixRow row = table.row();
    List<String> options = new ArrayList<>();
    Stream.of("SALT_BUCKETS", "UPDATE_CACHE_FREQUENCY", "GUIDE_POSTS_WIDTH")
        .filter(option -> row.number(option) != 0)
        .forEach(option -> options.add(option + "=" + row.number(option)));
    Stream.of("MULTI_TENANT", "IMMUTABLE_ROWS", "DISABLE_WAL", "STORE_NULLS")
        .filter(row::is)
        .forEach(option -> options.add(option + "=true"));
    if (row.is("TRANSACTIONAL") || row.number("TRANSACTION_PROVIDER") > 0) {
      options.add("TRANSACTIONAL=true");
    }
    if (row.has("DEFAULT_COLUMN_FAMILY")) {
      options.add("DEFAULT_COLUMN_FAMILY=" + Values.toSql(row.text("DEFAULT_COLUMN_FAMILY")));
    }
    List<PhoenixStorage.Family> used = usedBy(table, families);
    options.addAll(byFamily(used, "VERSIONS", "1", family -> "" + family.versions()));
    options.addAll(byFamily(
        used, "KEEP_DELETED_CELLS", "false", family -> "" + family.keepDeleted().equals("TRUE")));
    options.addAll(
        byFamily(used, "COMPRESSION", "'NONE'", family -> Values.toSql(family.compression())));
    return options;
  }

  /** Those that hold the table's own columns, or without any its marker. */
  static List<PhoenixStorage.Family> usedBy(
      PhoenixObject table, List<PhoenixStorage.Family> families) {
    List<PhoenixStorage.Family> used = Lists.filter(
        families, family -> Lists.any(table.listed, each -> each.family().equals(family.name())));
    return used.isEmpty() ? families.subList(0, 1) : used;
  }

  /** The option once for the table if the families agree, unless it has its usual value. */
  private static List<String> byFamily(
      List<PhoenixStorage.Family> families,
      String option,
      String usual,
      Function<PhoenixStorage.Family, String> value) {
    boolean agree = families.stream().map(value).distinct().count() == 1;
    return families.stream()
        .filter(family -> !value.apply(family).equals(usual))
        .map(family ->
            (agree ? "" : quoted(family.name()) + ".") + option + "=" + value.apply(family))
        .distinct()
        .toList();
  }

  /** Empty if nothing expires. */
  Optional<String> expiry(PhoenixObject table, List<PhoenixStorage.Family> families) {
    List<String> options = byFamily(
        usedBy(table, families), "TTL", "" + Integer.MAX_VALUE, family -> "" + family.ttl());
    return options.isEmpty()
        ? Optional.empty()
        : Optional.of("ALTER TABLE " + provisional(table) + " SET " + String.join(", ", options));
  }

  List<String> view(PhoenixObject view) {
    Matcher stored = VIEW.matcher(view.row().text("VIEW_STATEMENT"));
    if (view.row().has("VIEW_STATEMENT") && !stored.matches()) {
      throw SqlError.UNSUPPORTED.with("The query of " + view + " is not SELECT * FROM a table.");
    }
    List<String> statements = new ArrayList<>();
    statements.add("CREATE VIEW %s%s AS SELECT * FROM %s%s"
        .formatted(
            provisional(view),
            view.ownColumns().isEmpty() ? "" : " (" + definitions(view) + ")",
            provisional(view.parent()),
            stored.matches() ? stored.group(1) : ""));
    view.excluded.forEach(column -> statements.add(
        "ALTER VIEW " + provisional(view) + " DROP COLUMN IF EXISTS " + column.sql()));
    return statements;
  }

  List<String> index(PhoenixObject index) {
    long type = index.row().number("INDEX_TYPE");
    String target = quoted(index.name().name()) + " ON " + provisional(index.parent());
    Map<String, PhoenixColumn> indexed = new HashMap<>();
    index.parent().columns().forEach(each -> indexed.put(each.family() + ":" + each.name(), each));
    String included = index.listed.stream()
        .filter(column -> !column.isKey() && indexed.containsKey(column.name()))
        .map(column -> requireNonNull(indexed.get(column.name())).sql())
        .collect(joining(", "));
    String parts = declaredParts(index, indexed).stream()
        .map(part -> Optional.ofNullable(indexed.get(part.name()))
                .map(PhoenixColumn::sql)
                .orElse(part.expression())
            + (part.isDescending() ? " DESC" : ""))
        .collect(joining(", "));
    String create = "CREATE %sINDEX %s (%s)%s%s"
        .formatted(
            type == LOCAL_INDEX ? "LOCAL " : type == UNCOVERED_INDEX ? "UNCOVERED " : "",
            target,
            parts,
            included.isEmpty() ? "" : " INCLUDE (" + included + ")",
            index.row().has("INDEX_WHERE") ? " WHERE " + index.row().text("INDEX_WHERE") : "");
    return switch (index.row().text("INDEX_STATE")) {
      case "x" -> List.of(create, "ALTER INDEX " + target + " DISABLE");
      case "i" -> List.of(create, "ALTER INDEX " + target + " UNUSABLE");
      default -> List.of(create);
    };
  }

  /** An index's key without what Phoenix puts first, nor the table's key, which follows anyway. */
  private static List<PhoenixColumn> declaredParts(
      PhoenixObject index, Map<String, PhoenixColumn> indexed) {
    List<PhoenixColumn> tableKey = index.table().key();
    List<PhoenixColumn> parts = new ArrayList<>(index.key());
    parts.removeIf(part -> part.name().equals("_INDEX_ID"));
    if (index.table().row().is("MULTI_TENANT")
        && parts.size() > 1
        && tableKey.get(0).equals(indexed.get(parts.get(0).name()))) {
      parts.remove(0);
    }
    for (int after = tableKey.size(); parts.size() > 1; parts.remove(parts.size() - 1)) {
      PhoenixColumn last = parts.get(parts.size() - 1);
      PhoenixColumn column = indexed.get(last.name());
      int place = column == null ? -1 : tableKey.indexOf(column);
      if (place < 0
          || place >= after
          || tableKey.get(place).isDescending() != last.isDescending()) {
        break;
      }
      after = place;
    }
    return parts;
  }

  /** Gives a table or a view its real name. */
  String reveal(PhoenixObject object) {
    return "ALTER %s %s RENAME TO %s"
        .formatted(object.isTable() ? "TABLE" : "VIEW", provisional(object), sql(object.name()));
  }
}
