package io.bennu.planner.bind;

import io.bennu.api.catalog.Column;
import io.bennu.api.error.SqlError;
import io.bennu.parser.SqlText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * The names that one query can see. It takes families and schemas out of column names, which leaves
 * Calcite with at most an alias and a field.
 */
final class Scope {
  private final SqlText text;
  private final @Nullable Scope outer;
  private final List<Entry> entries = new ArrayList<>();
  private final Set<String> selectAliases = new HashSet<>();
  private final Map<String, Integer> withQueries = new HashMap<>();

  /** An item of FROM. A subquery has no source. */
  private record Entry(String alias, @Nullable Source source) {
    /** What is left of the names after this item's alias, or its schema and name; else null. */
    @Nullable
    List<String> after(List<String> names) {
      if (source != null
          && names.size() > 2
          && names.subList(0, 2).equals(List.of(source.table().name().schema(), alias))) {
        return names.subList(2, names.size());
      }
      return names.get(0).equals(alias) ? names.subList(1, names.size()) : null;
    }
  }

  private Scope(SqlText text, @Nullable Scope outer) {
    this.text = text;
    this.outer = outer;
  }

  static Scope outermost(SqlText text) {
    return new Scope(text, null);
  }

  Scope inner() {
    return new Scope(text, this);
  }

  void addTable(String alias, @Nullable Source source) {
    entries.add(new Entry(alias, source));
  }

  void addSelectAlias(String alias) {
    selectAliases.add(alias);
  }

  void addWithQuery(String name, int tableCount) {
    withQueries.put(name, tableCount);
  }

  /** How many tables the WITH query of this name reads, if there is one. */
  Optional<Integer> withQuery(String name) {
    return Optional.ofNullable(withQueries.get(name))
        .or(() -> outer == null ? Optional.empty() : outer.withQuery(name));
  }

  SqlIdentifier column(SqlIdentifier name) {
    if (name.isSimple()) {
      refuseAmbiguousFamily(name.getSimple());
      return name;
    }
    return (SqlIdentifier) resolve(name).get(0);
  }

  /** The select items for {@code *}, {@code table.*} or {@code family.*}. */
  List<SqlNode> star(SqlIdentifier star) {
    return star.names.size() == 1 ? List.of(star) : resolve(star);
  }

  private void refuseAmbiguousFamily(String name) {
    boolean found = selectAliases.contains(name)
        || entries.stream().anyMatch(e -> e.source == null || e.source.find("", name).isPresent());
    if (!found && outer != null) {
      outer.refuseAmbiguousFamily(name);
    }
  }

  private List<SqlNode> resolve(SqlIdentifier name) {
    for (Scope scope = this; scope != null; scope = scope.outer) {
      for (boolean byAlias : List.of(true, false)) {
        List<List<SqlNode>> matches = new ArrayList<>();
        for (Entry entry : scope.entries) {
          List<String> rest = byAlias ? entry.after(name.names) : name.names;
          if (rest != null && (byAlias || entry.source != null)) {
            matches.add(fields(entry, rest).stream()
                .<SqlNode>map(f -> new SqlIdentifier(List.of(entry.alias, f), name.getParserPosition()))
                .toList());
          }
        }
        matches.removeIf(List::isEmpty);
        if (matches.size() > 1) {
          throw SqlError.AMBIGUOUS_COLUMN.with(
              "Column " + name + text.at(name) + " is in several tables. Put an alias before it.");
        } else if (matches.size() == 1) {
          return matches.get(0);
        }
      }
    }
    throw SqlError.UNKNOWN_COLUMN.with("Column " + name + text.at(name)
        + " does not exist. Check the names of its table, its family and itself.");
  }

  /** The fields for a column or a family and column. An empty name is a star. */
  private static List<String> fields(Entry entry, List<String> names) {
    Source source = entry.source;
    String last = names.get(names.size() - 1);
    if (names.size() == 1 && (source == null || last.isEmpty())) {
      return names;
    } else if (source == null || names.size() > 2) {
      return List.of();
    }
    String family = names.size() == 2 ? names.get(0) : "";
    List<Column> columns = last.isEmpty()
        ? source.table().columns().stream().filter(c -> c.family().equals(family)).toList()
        : source.find(family, last).stream().toList();
    return columns.stream().map(source::fieldName).toList();
  }
}
