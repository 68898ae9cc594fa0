package io.bennu.planner.schema;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableName;
import io.bennu.parser.DynamicColumn;
import io.bennu.parser.Fragment;
import io.bennu.parser.Lexer;
import io.bennu.parser.SqlNames;
import io.bennu.parser.SqlText;
import io.bennu.parser.StatementParser;
import io.bennu.planner.bind.RowFunctions;
import io.bennu.planner.bind.Trees;
import io.bennu.planner.changes.ChangesTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a view's query may use, judged from its text and erring towards more: each whose
 * name it holds, and all of a table that it takes whole, as a star or a NATURAL JOIN does.
 */
final class ColumnUse {
  private final String defaultSchema;
  private final Set<String> names = new HashSet<>();
  private final Set<TableName> whole = new HashSet<>();
  private final Set<Integer> aliased = new HashSet<>();
  private final Set<Integer> adorned = new HashSet<>();
  private final Map<Integer, DynamicItem> dynamic = new HashMap<>();

  ColumnUse(String sql, String defaultSchema) {
    this.defaultSchema = defaultSchema;
    Lexer lexer = new Lexer(sql, false);
    while (lexer.next() != Lexer.Kind.END) {
      names.add(KeptSql.name(lexer));
      if (lexer.kind() == Lexer.Kind.STRING) {
        adorned.add(lexer.start());
      }
    }
    Set<SqlNode> inItem = new HashSet<>();
    for (SqlNode node : nodes(Fragment.parseQuery(new SqlText(sql, false)))) {
      if (node instanceof SqlCall call) {
        note(call);
        if (!inItem.contains(call)) {
          DynamicItem.of(call, sql)
              .ifPresent(item -> dynamic.put(KeptSql.start(item.table()), item));
        }
        if (call.isA(Set.of(SqlKind.AS, SqlKind.SNAPSHOT))) {
          inItem.add(call.operand(0));
        }
      }
    }
  }

  /** Every node of a tree. It needs no stack, as a run of OR is as deep as it is long. */
  static List<SqlNode> nodes(SqlNode tree) {
    List<SqlNode> all = new ArrayList<>(List.of(tree));
    for (int i = 0; i < all.size(); i++) {
      if (all.get(i) instanceof SqlNodeList list) {
        list.stream().filter(Objects::nonNull).forEach(all::add);
      } else if (all.get(i) instanceof SqlCall call) {
        call.getOperandList().stream().filter(Objects::nonNull).forEach(all::add);
      }
    }
    return all;
  }

  List<Column> of(Relation relation) {
    return whole.contains(relation.name())
        ? relation.columns()
        : relation.columns().stream()
            .filter(column -> names.contains(column.name()))
            .toList();
  }

  boolean hasAlias(SqlIdentifier table) {
    return aliased.contains(KeptSql.start(table));
  }

  /**
   * Whether a table is named outside a string, with no dynamic columns and no time, in a query that
   * asks no table for its timestamps.
   */
  boolean isBare(SqlIdentifier table) {
    return !adorned.contains(KeptSql.start(table)) && !asksForTimestamps();
  }

  /** The table's item of FROM, if only its dynamic columns keep it from being bare. */
  Optional<DynamicItem> dynamicItem(SqlIdentifier table) {
    return Optional.ofNullable(dynamic.get(KeptSql.start(table)))
        .filter(item -> !asksForTimestamps());
  }

  private boolean asksForTimestamps() {
    return names.stream().anyMatch(RowFunctions::isOne);
  }

  private void note(SqlCall call) {
    if ((call.isA(Set.of(SqlKind.EXTEND, SqlKind.SNAPSHOT))
            || (call.getKind() == SqlKind.AS
                && call.getOperandList().stream().anyMatch(DynamicColumn::isOne)))
        && call.operand(0) instanceof SqlIdentifier table) {
      adorned.add(KeptSql.start(table));
    }
    if (call.getKind() == SqlKind.AS && call.operand(0) instanceof SqlIdentifier name) {
      aliased.add(KeptSql.start(name));
    }
    if (call.getOperator().getName().equals(ChangesTable.CHANGES)
        && call.operandCount() > 0
        && call.operand(0) instanceof SqlCharStringLiteral string) {
      String exact = string.getValueAs(String.class);
      whole.add(new TableName(defaultSchema, exact));
      SqlNames.parseTable(exact)
          .ifPresent(name -> takeWhole(new SqlIdentifier(name, string.getParserPosition())));
    } else if (call instanceof SqlSelect select) {
      if (select.getSelectList().stream().anyMatch(Trees::isStar)) {
        takeWhole(select.getFrom());
      }
    } else if ((call instanceof SqlJoin join && join.isNatural())
        || (call.getKind() == SqlKind.AS && call.operandCount() > 2)
        || call.getKind() == SqlKind.TABLESAMPLE
        || call.getKind() == SqlKind.EXPLICIT_TABLE) {
      takeWhole(call);
    }
  }

  private void takeWhole(@Nullable SqlNode from) {
    if (from instanceof SqlIdentifier name && name.names.size() <= 2) {
      whole.add(StatementParser.tableName(name, defaultSchema));
    } else if (from instanceof SqlJoin join) {
      takeWhole(join.getLeft());
      takeWhole(join.getRight());
    } else if (from instanceof SqlCall call
        && !(call instanceof SqlSelect)
        && call.operandCount() > 0) {
      takeWhole(call.getOperandList().get(0));
    }
  }
}
