package io.bennu.parser;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;

/**
 * A column that a statement declares for itself.
 *
 * @param name the column's, after that of its family if one was written
 */
public record DynamicColumn(SqlIdentifier name, DataType type) {
  /** Whether {@link TableForms} made this name from a column and its type. */
  public static boolean isOne(SqlNode node) {
    return node instanceof SqlIdentifier name
        && !name.isComponentQuoted(0)
        && name.names.get(0).startsWith(" ");
  }

  /** Reads a node that {@link #isOne}. */
  public static DynamicColumn of(SqlNode node, SqlText statement) {
    try {
      SqlText text = new SqlText(((SqlIdentifier) node).getSimple(), false);
      Grammar grammar = new Grammar(text, new Tokens(text));
      SqlIdentifier name =
          new SqlIdentifier(grammar.qualifiedName(2).names, node.getParserPosition());
      DataType type = TypeNames.read(grammar);
      grammar.expectEnd();
      return new DynamicColumn(name, type);
    } catch (BennuException e) {
      throw e.error() == SqlError.SYNTAX
          ? SqlError.SYNTAX.with(
              "Syntax error" + statement.at(node)
                  + ": a dynamic column is a name and a type, as in heap BIGINT or f.code VARCHAR.",
              e)
          : e.at("The dynamic column" + statement.at(node));
    }
  }
}
