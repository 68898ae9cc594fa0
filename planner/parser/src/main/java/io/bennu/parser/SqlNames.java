package io.bennu.parser;

import io.bennu.api.catalog.RowExpression;
import io.bennu.api.catalog.TableName;
import io.bennu.api.error.BennuException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.calcite.sql.parser.impl.SqlParserImplConstants;

/** Writes names and text so that the parser reads them back unchanged, in either mode. */
public final class SqlNames {
  private static final Pattern WORD = Pattern.compile("[A-Z_][A-Z0-9_]{0,127}");

  /** Words that are names when alone, but keywords beside some others. */
  private static final Set<String> SOMETIMES_KEYWORDS = Set.of(
      "ARRAY",
      "ASYNC",
      "CHECK",
      "CURRENT",
      "FOREIGN",
      "IF",
      "INTERVAL",
      "NEXT",
      "PRIMARY",
      "UNIQUE");

  private SqlNames() {}

  /** In double quotes only if it needs them. */
  public static String name(String name) {
    boolean plain = WORD.matcher(name).matches()
        && !SOMETIMES_KEYWORDS.contains(name)
        && new Tokens(new SqlText(name, false)).at(0).kind == SqlParserImplConstants.IDENTIFIER;
    return plain ? name : RowExpression.quoted(name);
  }

  /** A name after its schema or family, if that is not empty. */
  public static String name(String qualifier, String name) {
    return qualifier.isEmpty() ? name(name) : name(qualifier) + "." + name(name);
  }

  public static String name(TableName table) {
    return name(table.schema(), table.name());
  }

  /** The parts of a table's name that is written as in SQL. Empty if the text is no such name. */
  public static Optional<List<String>> parseTable(String name) {
    try {
      SqlText text = new SqlText(name, false);
      Grammar grammar = new Grammar(text, new Tokens(text));
      List<String> parts = grammar.qualifiedName(2).names;
      return grammar.peek().isEmpty() ? Optional.of(parts) : Optional.empty();
    } catch (BennuException e) {
      return Optional.empty();
    }
  }

  /** Whether the text has a character at this index that a word beside it would run into. */
  public static boolean isInWord(String text, int index) {
    return index >= 0
        && index < text.length()
        && Character.isJavaIdentifierPart(text.charAt(index));
  }

  /** A string literal. */
  public static String text(String value) {
    String quoted = "'" + value.replace("'", "''") + "'";
    return value.indexOf('\\') < 0 ? quoted : "E" + quoted.replace("\\", "\\\\");
  }
}
