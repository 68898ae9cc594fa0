package io.bennu.parser;

import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.AS;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.COMMA;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.LBRACE_FN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.LPAREN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.QUOTED_STRING;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.RBRACE;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.RPAREN;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.parser.impl.Token;

/** Turns into plain SQL those {@code {fn ...}} escapes that Calcite lacks or reads otherwise. */
final class EscapedFunctions {
  /** What stands before and after the operands. */
  private record Form(List<String> before, List<String> after) {}

  private static final Form KEPT = new Form(List.of(), List.of());
  private static final Form UNWRAPPED = new Form(List.of("("), List.of(")"));
  private static final Form CAST = new Form(List.of("CAST", "("), List.of(")"));
  private static final Map<String, Form> FORMS = Map.of(
      "CONVERT", CAST,
      "LENGTH", new Form(List.of("LENGTH", "(", "RTRIM", "("), List.of(")", ")")),
      "SPACE", new Form(List.of("REPEAT", "(", "' '", ","), List.of(")")),
      "DAYNAME", new Form(List.of("TO_CHAR", "("), List.of(",", "'EEEE'", ")")),
      "MONTHNAME", new Form(List.of("TO_CHAR", "("), List.of(",", "'MMMM'", ")")));

  private EscapedFunctions() {}

  static void apply(List<Token> tokens) {

    List<Token> out = new ArrayList<>();
    Deque<Form> open = new ArrayDeque<>();
    for (int at = 0; at < tokens.size(); at++) {
      Token token = tokens.get(at);
      if (token.kind == LBRACE_FN && at + 2 < tokens.size()) {
        Form form = form(tokens.get(at + 1).image, tokens.get(at + 2).kind == LPAREN);
        open.push(form);
        add(form.before, token, out);
        at += form.equals(KEPT) || form.equals(UNWRAPPED) ? 0 : 2;
      } else if (token.kind == RBRACE && !open.isEmpty()) {
        close(open.pop(), token, out);
      } else {
        out.add(token);
      }
    }
    tokens.clear();
    tokens.addAll(out);
  }

  private static Form form(String name, boolean hasOperands) {
    boolean standard = name.equals("POSITION") || name.equals("EXTRACT");
    return standard || (!hasOperands && name.startsWith("CURRENT_"))
        ? UNWRAPPED
        : hasOperands ? FORMS.getOrDefault(name, KEPT) : KEPT;
  }

  /** A malformed escape keeps its brace, which the grammar then refuses. */
  private static void close(Form form, Token brace, List<Token> out) {
    int last = out.size() - 1;
    if (form.equals(KEPT) || form.equals(UNWRAPPED)) {
      add(form.after, brace, out);
    } else if (out.get(last).kind != RPAREN
        || (form.equals(CAST) && (last < 2 || out.get(last - 2).kind != COMMA))) {
      out.add(brace);
    } else {
      out.remove(last);
      if (form.equals(CAST)) {
        out.set(last - 2, Tokens.inPlaceOf(out.get(last - 2), AS, "AS"));
        Token type = out.remove(last - 1);
        add(List.of(typeName(type.image)), type, out);
      }
      add(form.after, brace, out);
    }
  }

  /** JDBC's types have no length here, and a bare CHAR or BINARY would hold one item. */
  private static String typeName(String written) {
    String name = written.replaceFirst("^SQL_", "");
    return switch (name) {
      case "BIT" -> "BOOLEAN";
      case "FLOAT" -> "DOUBLE";
      case "CHAR", "NCHAR", "NVARCHAR", "LONGVARCHAR", "LONGNVARCHAR", "CLOB", "NCLOB" -> "VARCHAR";
      case "BINARY", "LONGVARBINARY", "BLOB" -> "VARBINARY";
      default -> name;
    };
  }

  /** With no images, it adds the written token itself. */
  private static void add(List<String> images, Token written, List<Token> out) {
    if (images.isEmpty()) {
      out.add(written);
    }
    for (String image : images) {
      int kind = image.startsWith("'") ? QUOTED_STRING : Tokens.kindOfWord(image);
      out.add(Tokens.inPlaceOf(written, kind, image));
    }
  }
}
