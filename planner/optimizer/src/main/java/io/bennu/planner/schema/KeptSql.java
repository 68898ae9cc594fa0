package io.bennu.planner.schema;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.TableName;
import io.bennu.parser.Fragment;
import io.bennu.parser.Lexer;
import io.bennu.parser.SqlNames;
import io.bennu.planner.PlanningContext;
import java.util.HashSet;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.jspecify.annotations.Nullable;

/**
 * The text of a fragment as the catalog keeps it, which means the same in any session: its strings
 * do not depend on the mode, and its tables and sequences have their schemas.
 */
final class KeptSql {
  private final String sql;

  /** From each offset in the statement on, how far the kept text is shifted. */
  private final NavigableMap<Integer, Integer> shifts = new TreeMap<>();

  /** {@code names} holds the offsets in the statement of further names that need the schema. */
  KeptSql(Fragment fragment, PlanningContext context, Set<Integer> names) {
    String written = fragment.written();
    String schema = context.defaultSchema();
    StringBuilder kept = new StringBuilder();
    Lexer lexer = new Lexer(written, context.phoenixMode());
    boolean afterValue = false;
    boolean atSequence = false;
    shifts.put(0, -fragment.offset());
    for (int copied = 0; lexer.next() != Lexer.Kind.END; copied = lexer.end()) {
      kept.append(written, copied, lexer.start());
      int start = kept.length();
      boolean unqualified = !schema.isEmpty()
          && (names.contains(fragment.offset() + lexer.start())
              || (atSequence && isOwnSequence(lexer, written, context)));
      boolean isString = lexer.kind() == Lexer.Kind.STRING;
      String token = isString ? string(lexer, context) : lexer.text();
      if (unqualified) {
        // A table function takes its table's name in a string.
        String before = SqlNames.name(schema) + ".";
        token = isString ? SqlNames.text(before + lexer.stringValue()) : before + token;
      }
      kept.append(token);
      if (unqualified || !token.equals(lexer.text())) {
        // The new words must not run into a word that touched the quotes.
        if (SqlNames.isInWord(written, lexer.end())) {
          kept.append(' ');
        }
        if (SqlNames.isInWord(written, lexer.start() - 1)) {
          kept.insert(start, ' ');
        }
        int end = fragment.offset() + lexer.end();
        shifts.put(end, kept.length() - end);
      }
      atSequence = afterValue && lexer.is("FOR");
      afterValue = lexer.is("VALUE") || lexer.is("VALUES");
    }
    this.sql = kept.toString();
  }

  /** Its Java functions get their schemas too. */
  static KeptSql ofDefault(Fragment fragment, PlanningContext context) {
    Set<Integer> functions = new HashSet<>();
    fragment.tree().accept(new SqlBasicVisitor<@Nullable Void>() {
      @Override
      public @Nullable Void visit(SqlCall call) {
        SqlIdentifier name =
            call.getOperator() instanceof SqlFunction function ? function.getSqlIdentifier() : null;
        if (name != null
            && name.isSimple()
            && context
                .object(
                    CatalogObject.Kind.FUNCTION,
                    new TableName(context.defaultSchema(), name.getSimple()))
                .isPresent()) {
          functions.add(start(name));
        }
        return super.visit(call);
      }
    });
    return new KeptSql(fragment, context, functions);
  }

  String sql() {
    return sql;
  }

  /** The place in the kept text of an offset in the statement. */
  int place(int offset) {
    return offset + shifts.floorEntry(offset).getValue();
  }

  /** The offset of a name in its statement. */
  static int start(SqlIdentifier name) {
    return name.getComponentParserPosition(0).getColumnNum() - 1;
  }

  static int end(SqlIdentifier name) {
    return name.getComponentParserPosition(name.names.size() - 1).getEndColumnNum();
  }

  /** The name that a word or a quoted name stands for. */
  static String name(Lexer token) {
    String text = token.text();
    return token.kind() == Lexer.Kind.QUOTED_NAME
        ? text.substring(1, text.length() - 1).replace("\"\"", "\"")
        : text.toUpperCase(Locale.ROOT);
  }

  private static boolean isOwnSequence(Lexer token, String written, PlanningContext context) {
    Lexer after = new Lexer(written, context.phoenixMode());
    after.resumeAt(token.end());
    after.next();
    TableName name = new TableName(context.defaultSchema(), name(token));
    return !after.is(".") && context.object(CatalogObject.Kind.SEQUENCE, name).isPresent();
  }

  private static String string(Lexer token, PlanningContext context) {
    String value = token.stringValue();
    if (value.isEmpty() && context.phoenixMode()) {
      return "NULL";
    }
    return token.first() == '\'' && token.text().indexOf('\\') >= 0
        ? SqlNames.text(value)
        : token.text();
  }
}
