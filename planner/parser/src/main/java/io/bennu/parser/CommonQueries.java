package io.bennu.parser;

import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.AS;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.ASC;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.BY;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.COMMA;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.CROSS;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.DESC;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.DISTINCT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.EOF;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.FETCH;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.FIRST;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.FROM;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.FULL;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.GROUP;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.HAVING;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.HOOK;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.INNER;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.JOIN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.LAST;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.LEFT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.LIMIT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.LPAREN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.NEXT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.NOT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.NULL;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.NULLS;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.OFFSET;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.ON;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.ONLY;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.ORDER;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.OUTER;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.RIGHT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.ROW;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.ROWS;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.RPAREN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.SELECT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.SEMICOLON;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.STAR;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.THEN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.UNSIGNED_INTEGER_LITERAL;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.UPSERT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.WHEN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.WHERE;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.impl.Token;
import org.jspecify.annotations.Nullable;

/**
 * Reads the queries and expressions that most statements are made of, into the trees that Calcite's
 * grammar would make, but in linear time and without loading that grammar. It reports no mistakes:
 * at anything else it gives null and takes no token, and {@link CalciteGrammar} reads the same
 * text.
 */
final class CommonQueries extends CommonExpressions {
  private CommonQueries(Tokens tokens) {
    super(tokens);
  }

  static @Nullable SqlNode query(Tokens tokens) {
    CommonQueries reader = new CommonQueries(tokens);
    try {
      return reader.ended(reader.query((Token) null), reader.atEndOfQuery());
    } catch (Uncommon e) {
      return null;
    }
  }

  static @Nullable SqlNode expression(Tokens tokens) {
    CommonQueries reader = new CommonQueries(tokens);
    try {
      return reader.ended(reader.expression(), reader.atEndOfExpression());
    } catch (Uncommon e) {
      return null;
    }
  }

  static @Nullable SqlNode orderAndLimit(Tokens tokens, SqlNode query) {
    CommonQueries reader = new CommonQueries(tokens);
    try {
      return reader.ended(reader.ordered(query, null), reader.atEndOfQuery());
    } catch (Uncommon e) {
      return null;
    }
  }

  /** A tree stands only if the next token is one that Calcite's grammar would stop at too. */
  private SqlNode ended(SqlNode tree, boolean atEnd) {
    require(atEnd);
    keep();
    return tree;
  }

  /** {@link SoftKeywords} gives FOR UPDATE and RETURNING the kind UPSERT. */
  private boolean atEndOfQuery() {
    return kind(0) == EOF || kind(0) == SEMICOLON || kind(0) == UPSERT;
  }

  private boolean atEndOfExpression() {
    return switch (kind(0)) {
      case COMMA, RPAREN, WHERE, ORDER, LIMIT, WHEN, THEN, ASC, DESC -> true;
      case NOT -> kind(1) == NULL;
      default -> atEndOfQuery();
    };
  }

  @Override
  SqlNode query(@Nullable Token opening) {
    Token first = peek();
    expect(SELECT);
    SqlNodeList keywords = new SqlNodeList(last());
    if (accept(DISTINCT)) {
      keywords.add(SqlSelectKeyword.DISTINCT.symbol(last()));
    }
    SqlNodeList items = selectItems();
    SqlNode tables = accept(FROM) ? tables() : null;
    SqlNode where = tables != null && accept(WHERE) ? expression() : null;
    SqlNodeList group = tables != null && kind(0) == GROUP ? groupKeys() : null;
    SqlNode having = tables != null && accept(HAVING) ? expression() : null;
    boolean closed = opening != null && accept(RPAREN);
    SqlNode select = new SqlSelect(
        from(opening != null && closed ? opening : first),
        keywords,
        items,
        tables,
        where,
        group,
        having,
        null,
        null,
        null,
        null,
        null,
        null);
    return closed ? select : ordered(select, opening);
  }

  private SqlNodeList selectItems() {
    List<SqlNode> items = new ArrayList<>();
    do {
      items.add(aliased(kind(0) == STAR ? star() : expression()));
    } while (accept(COMMA));
    return new SqlNodeList(items, SqlParserPos.sum(items));
  }

  private SqlNode aliased(SqlNode node) {
    if (!accept(AS) && !atName()) {
      return node;
    }
    String alias = name(1).getSimple();
    return PlainOperator.AS.createCall(last(), node, new SqlIdentifier(alias, last()));
  }

  private SqlNode tables() {
    SqlNode left = table();
    for (JoinType type = joinType(); type != null; type = joinType()) {
      SqlParserPos place = last();
      SqlNode right = table();
      SqlNode on = type != JoinType.COMMA && accept(ON) ? expression() : null;
      left = new SqlJoin(
          place,
          left,
          SqlLiteral.createBoolean(false, place),
          type.symbol(place),
          right,
          (on == null ? JoinConditionType.NONE : JoinConditionType.ON).symbol(place),
          on);
    }
    return left;
  }

  private @Nullable JoinType joinType() {
    if (accept(COMMA)) {
      return JoinType.COMMA;
    } else if (accept(JOIN)) {
      return JoinType.INNER;
    }
    JoinType type = switch (kind(0)) {
      case INNER -> JoinType.INNER;
      case CROSS -> JoinType.CROSS;
      case LEFT -> JoinType.LEFT;
      case RIGHT -> JoinType.RIGHT;
      case FULL -> JoinType.FULL;
      default -> null;
    };
    if (type != null) {
      take();
      require(!accept(OUTER) || (type != JoinType.INNER && type != JoinType.CROSS));
      expect(JOIN);
    }
    return type;
  }

  private SqlNode table() {
    if (accept(LPAREN)) {
      SqlNode query = query((Token) null);
      expect(RPAREN);
      return aliased(query);
    }
    SqlIdentifier name = name(2);
    require(!name.names.contains(""));
    return aliased(name);
  }

  private SqlNodeList groupKeys() {
    Token first = take();
    expect(BY);
    List<SqlNode> keys = expressions();
    return new SqlNodeList(keys, from(first));
  }

  /** Reads any ORDER BY, LIMIT and OFFSET, and the parenthesis that closes {@code opening}. */
  private SqlNode ordered(SqlNode query, @Nullable Token opening) {
    SqlNodeList keys = kind(0) == ORDER ? sortKeys() : null;
    SqlNode fetch = accept(LIMIT) ? rowCount() : null;
    SqlNode offset = accept(OFFSET) ? rowCount() : null;
    if (offset != null && !accept(ROWS)) {
      accept(ROW);
    }
    if (fetch == null && accept(FETCH)) {
      require(accept(FIRST) || accept(NEXT));
      fetch = rowCount();
      require(accept(ROWS) || accept(ROW));
      expect(ONLY);
    }
    require(opening == null || accept(RPAREN));
    if (keys == null && fetch == null && offset == null) {
      return query;
    }
    SqlParserPos place = opening == null ? last() : from(opening);
    return new SqlOrderBy(
        place, query, keys == null ? new SqlNodeList(place) : keys, offset, fetch);
  }

  private SqlNodeList sortKeys() {
    Token first = take();
    expect(BY);
    List<SqlNode> keys = new ArrayList<>();
    do {
      SqlNode key = expression();
      if (!accept(ASC) && accept(DESC)) {
        key = PlainOperator.DESCENDING.createCall(last(), key);
      }
      if (accept(NULLS)) {
        boolean nullsFirst = accept(FIRST);
        require(nullsFirst || accept(LAST));
        key = (nullsFirst ? PlainOperator.NULLS_FIRST : PlainOperator.NULLS_LAST)
            .createCall(last(), key);
      }
      keys.add(key);
    } while (accept(COMMA));
    return new SqlNodeList(keys, from(first));
  }

  private SqlNode rowCount() {
    require(kind(0) == HOOK || kind(0) == UNSIGNED_INTEGER_LITERAL);
    return kind(0) == HOOK ? parameter() : literal();
  }
}
