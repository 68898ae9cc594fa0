package io.bennu.parser;

import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.AMPERSAND;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.AND;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.AS;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.BETWEEN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.CASE;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.CAST;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.COMMA;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.CURRENT_DATE;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.CURRENT_TIME;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.CURRENT_TIMESTAMP;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.DISTINCT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.ELSE;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.END;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.EQ;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.EXISTS;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.GE;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.GT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.HOOK;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.IDENTIFIER;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.IN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.IS;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.LE;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.LIKE;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.LPAREN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.LT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.MINUS;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.NE;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.NE2;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.NOT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.NULL;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.OR;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.PERCENT_REMAINDER;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.PLUS;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.QUOTED_IDENTIFIER;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.RPAREN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.SELECT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.SLASH;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.STAR;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.THEN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.WHEN;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.SqlUserDefinedTypeNameSpec;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.parser.impl.Token;
import org.jspecify.annotations.Nullable;

/** The productions of {@link CommonQueries} for expressions, from the loosest to the tightest. */
abstract class CommonExpressions extends CommonValues {
  /** The keywords that Calcite's grammar reads as plain functions, of those in common use. */
  private static final Set<String> FUNCTIONS = Set.of(
      "COUNT",
      "SUM",
      "MIN",
      "MAX",
      "AVG",
      "ABS",
      "MOD",
      "POWER",
      "SQRT",
      "COALESCE",
      "NULLIF",
      "UPPER",
      "LOWER",
      "LENGTH",
      "CHAR_LENGTH",
      "YEAR",
      "MONTH",
      "HOUR",
      "MINUTE",
      "SECOND");

  private int depth;

  CommonExpressions(Tokens tokens) {
    super(tokens);
  }

  /** A query that starts with SELECT. It is given the place of the parentheses, if it has any. */
  abstract SqlNode query(@Nullable Token opening);

  final SqlNode expression() {
    require(++depth < SqlLimits.DEPTH.most());
    SqlNode left = conjunction();
    while (accept(OR)) {
      left = call(PlainOperator.OR, left, conjunction());
    }
    depth--;
    return left;
  }

  final List<SqlNode> expressions() {
    List<SqlNode> items = new ArrayList<>();
    do {
      items.add(expression());
    } while (accept(COMMA));
    return items;
  }

  private SqlNode conjunction() {
    SqlNode left = negation();
    while (accept(AND)) {
      left = call(PlainOperator.AND, left, negation());
    }
    return left;
  }

  private SqlNode negation() {
    return accept(NOT) ? PlainOperator.NOT.createCall(last(), predicate()) : predicate();
  }

  private SqlNode predicate() {
    if (accept(EXISTS)) {
      require(kind(0) == LPAREN && kind(1) == SELECT);
      return PlainOperator.EXISTS.createCall(last(), query(take()));
    }
    SqlNode left = sum();
    SqlOperator comparison = comparison(kind(0));
    if (comparison != null) {
      take();
      return call(comparison, left, sum());
    } else if (accept(IS)) {
      SqlOperator test = accept(NOT) ? PlainOperator.IS_NOT_NULL : PlainOperator.IS_NULL;
      expect(NULL);
      return test.createCall(last(), left);
    }
    boolean negated = kind(1) != NULL && accept(NOT);
    if (accept(IN)) {
      return call(negated ? PlainOperator.NOT_IN : PlainOperator.IN, left, candidates());
    } else if (accept(BETWEEN)) {
      SqlNode low = sum();
      expect(AND);
      return call(negated ? PlainOperator.NOT_BETWEEN : PlainOperator.BETWEEN, left, low, sum());
    } else if (accept(LIKE)) {
      return call(negated ? PlainOperator.NOT_LIKE : PlainOperator.LIKE, left, sum());
    }
    require(!negated);
    return left;
  }

  private static @Nullable SqlOperator comparison(int kind) {
    return switch (kind) {
      case EQ -> PlainOperator.EQUALS;
      case NE, NE2 -> PlainOperator.NOT_EQUALS;
      case LT -> PlainOperator.LESS_THAN;
      case LE -> PlainOperator.LESS_THAN_OR_EQUAL;
      case GT -> PlainOperator.GREATER_THAN;
      case GE -> PlainOperator.GREATER_THAN_OR_EQUAL;
      default -> null;
    };
  }

  private SqlNode candidates() {
    Token opening = peek();
    expect(LPAREN);
    if (kind(0) == SELECT) {
      SqlNode query = query(null);
      expect(RPAREN);
      return query;
    }
    List<SqlNode> items = expressions();
    expect(RPAREN);
    require(items.size() > 1 || !items.get(0).isA(SqlKind.QUERY));
    return new SqlNodeList(items, from(opening));
  }

  private SqlNode sum() {
    SqlNode left = concatenation();
    while (kind(0) == PLUS || kind(0) == MINUS) {
      left = call(
          take().kind == PLUS ? PlainOperator.PLUS : PlainOperator.MINUS, left, concatenation());
    }
    return left;
  }

  private SqlNode concatenation() {
    SqlNode left = product();
    while (accept(AMPERSAND)) {
      left = call(PlainOperator.CONCAT, left, product());
    }
    return left;
  }

  private SqlNode product() {
    SqlNode left = signed();
    while (kind(0) == STAR || kind(0) == SLASH || kind(0) == PERCENT_REMAINDER) {
      int kind = take().kind;
      SqlOperator operator = kind == STAR
          ? PlainOperator.TIMES
          : kind == SLASH ? PlainOperator.DIVIDE : PlainOperator.MOD;
      left = call(operator, left, signed());
    }
    return left;
  }

  private SqlNode signed() {
    Token sign = peek();
    if (!accept(MINUS)) {
      return operand();
    }
    SqlNode value = operand();
    return value instanceof SqlNumericLiteral number
        ? SqlLiteral.createNegative(number, from(sign))
        : PlainOperator.MINUS_PREFIX.createCall(from(sign), value);
  }

  private SqlNode operand() {
    return switch (kind(0)) {
      case IDENTIFIER -> kind(1) == LPAREN ? function() : name(Integer.MAX_VALUE);
      case QUOTED_IDENTIFIER -> name(Integer.MAX_VALUE);
      case HOOK -> parameter();
      case LPAREN -> kind(1) == SELECT ? query(take()) : parenthesized();
      case CASE -> choice();
      case CAST -> cast();
      case CURRENT_DATE, CURRENT_TIME, CURRENT_TIMESTAMP -> new SqlIdentifier(take().image, last());
      default -> kind(1) == LPAREN && FUNCTIONS.contains(peek().image) ? function() : literal();
    };
  }

  private SqlNode parenthesized() {
    Token opening = take();
    List<SqlNode> items = expressions();
    expect(RPAREN);
    return items.size() == 1
        ? items.get(0).clone(from(opening))
        : PlainOperator.ROW.createCall(from(opening), items);
  }

  private SqlNode function() {
    Token name = take();
    SqlOperator function = new SqlUnresolvedFunction(
        new SqlIdentifier(name.image, last()),
        null,
        null,
        null,
        null,
        SqlFunctionCategory.USER_DEFINED_FUNCTION);
    take();
    SqlLiteral quantifier = accept(DISTINCT) ? SqlSelectKeyword.DISTINCT.symbol(last()) : null;
    List<SqlNode> arguments = quantifier != null || (kind(0) != STAR && kind(0) != RPAREN)
        ? expressions()
        : kind(0) == STAR ? List.of(star()) : List.of();
    expect(RPAREN);
    return function.createCall(quantifier, from(name), arguments);
  }

  /** Only the form without a value after CASE. */
  private SqlNode choice() {
    Token first = take();
    SqlNodeList conditions = new SqlNodeList(last());
    SqlNodeList results = new SqlNodeList(last());
    do {
      expect(WHEN);
      conditions.add(expression());
      expect(THEN);
      results.add(expression());
    } while (kind(0) == WHEN);
    SqlNode otherwise = accept(ELSE) ? expression() : null;
    expect(END);
    return SqlCase.createSwitched(from(first), null, conditions, results, otherwise);
  }

  /** {@link ValueSyntax} has made one name of the type. */
  private SqlNode cast() {
    Token first = take();
    expect(LPAREN);
    SqlNode value = expression();
    expect(AS);
    SqlNode type = new SqlDataTypeSpec(new SqlUserDefinedTypeNameSpec(name(1), last()), last());
    expect(RPAREN);
    return PlainOperator.CAST.createCall(from(first), value, type);
  }

  /** A call's place takes in those of its operands. */
  private static SqlNode call(SqlOperator operator, SqlNode... operands) {
    return operator.createCall(operands[0].getParserPosition(), operands);
  }
}
