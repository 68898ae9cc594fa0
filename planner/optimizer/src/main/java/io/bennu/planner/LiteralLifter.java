package io.bennu.planner;

import io.bennu.api.error.BennuException;
import io.bennu.api.memory.MemoryBudget;
import io.bennu.parser.Lexer;
import io.bennu.parser.Lexer.Kind;
import io.bennu.parser.SqlLimits;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One pass over a statement's tokens for {@link LiftedSql}. A literal is lifted only if the tokens
 * on both sides show that it is a whole operand. Subqueries are left alone.
 */
final class LiteralLifter {
  private static final int DEEPEST = 16;

  /** Its values take many times the memory of a text, and none is reserved for them. */
  private static final long LONGEST =
      Math.min(SqlLimits.LENGTH.most(), MemoryBudget.PROCESS.total() / 64);

  private static final String[] CLAUSE_ENDS = {
    "ORDER",
    "GROUP",
    "LIMIT",
    "HAVING",
    "OFFSET",
    "FETCH",
    "UNION",
    "INTERSECT",
    "EXCEPT",
    "WINDOW",
    "FOR",
    "ON",
    "RETURNING"
  };

  /** What the statement, or a pair of parentheses in it, holds at the token. */
  private enum Place {
    OTHER,
    /** The rows of VALUES, between their parentheses. */
    ROWS,
    /** Values that each stand alone: a row of VALUES, or the list of IN. */
    LIST,
    /** A row value if it has a comma, and otherwise an expression in parentheses. */
    MAYBE_ROW,
    /** WHERE, or a list of assignments. */
    CONDITION
  }

  /** What the previous token lets come next. */
  private enum Next {
    OTHER,
    /** An operand whose literal can be lifted. */
    OPERAND,
    PATTERN,
    FIRST_ITEM,
    LATER_ITEM,
    IN_LIST,
    /** The start of a condition. */
    GROUP
  }

  private final String sql;
  private final Lexer lexer;
  private final LiteralReader literals;
  private final List<Object> values = new ArrayList<>();
  private final Place[] places = new Place[DEEPEST];
  private char[] text = {};
  private int length;
  private Next next = Next.OTHER;
  private boolean writesRows;
  private boolean inBetween;
  private boolean afterDuplicate;
  private int depth;
  private int copied;

  LiteralLifter(String sql, boolean phoenixMode) {
    this.sql = sql;
    this.lexer = new Lexer(sql, phoenixMode);
    this.literals = new LiteralReader(sql, phoenixMode, lexer);
  }

  @Nullable
  LiftedSql lift() {
    lexer.next();
    writesRows = lexer.is("UPSERT") || lexer.is("INSERT");
    boolean liftable = writesRows || lexer.is("SELECT") || lexer.is("UPDATE") || lexer.is("DELETE");
    if (!liftable || sql.length() > LONGEST || updatesStatistics()) {
      return null;
    }
    places[0] = Place.OTHER;
    try {
      while (lexer.next() != Kind.END) {
        if (!step()) {
          return null;
        }
      }
    } catch (BennuException | NumberFormatException e) {
      return null; // Planning the original text reports it, with its position.
    }
    if (values.isEmpty()) {
      return null;
    }
    copyUpTo(sql.length());
    return new LiftedSql(new String(text, 0, length), values);
  }

  private boolean updatesStatistics() {
    if (!lexer.is("UPDATE")) {
      return false;
    }
    int end = lexer.end();
    lexer.next();
    boolean statistics = lexer.is("STATISTICS");
    lexer.resumeAt(end);
    return statistics;
  }

  /** Takes the current token. Returns false if nothing may be lifted. */
  private boolean step() {
    Next before = next;
    next = Next.OTHER;
    if (places[depth] != Place.OTHER && startsOperand(before) && liftOperand(before)) {
      return true;
    }
    return switch (lexer.kind()) {
      case SYMBOL -> symbol(before);
      case WORD -> {
        word();
        yield true;
      }
      // Text on the left of a comparison takes its type from a literal on the right.
      case STRING ->
        places[depth] == Place.OTHER
            || before == Next.OTHER
            || before == Next.PATTERN
            || lexer.is("''");
      default -> lexer.kind() != Kind.UNCLOSED;
    };
  }

  private boolean startsOperand(Next before) {
    return before == Next.OPERAND
        || before == Next.PATTERN
        || (places[depth] != Place.CONDITION
            && (before == Next.FIRST_ITEM || before == Next.LATER_ITEM));
  }

  private boolean symbol(Next before) {
    switch (lexer.first()) {
      case '(', '[' -> {
        if (++depth == DEEPEST) {
          return false;
        }
        places[depth] = lexer.first() == '[' ? Place.OTHER : inner(places[depth - 1], before);
        next = Next.FIRST_ITEM;
      }
      case ')', ']' -> depth--;
      case ',' -> next = Next.LATER_ITEM;
      case '=', '<', '>', '!' -> next = Next.OPERAND;
      case '.' -> lexer.next(); // A name follows, even if it spells a keyword.
      default -> {}
    }
    return depth >= 0 && lexer.first() != '?' && lexer.first() != ':';
  }

  private static Place inner(Place outer, Next before) {
    if (outer == Place.OTHER) {
      return Place.OTHER;
    } else if (outer == Place.ROWS || before == Next.IN_LIST) {
      return Place.LIST;
    }
    boolean item = before == Next.FIRST_ITEM || before == Next.LATER_ITEM;
    if (before == Next.OPERAND || (item && outer == Place.LIST)) {
      return Place.MAYBE_ROW;
    }
    return item || before == Next.GROUP ? Place.CONDITION : Place.OTHER;
  }

  private void word() {
    if (lexer.is("SELECT") || lexer.is("WITH")) {
      places[depth] = Place.OTHER;
      writesRows = false;
    } else if (lexer.is("VALUES")) {
      places[depth] = depth == 0 && writesRows ? Place.ROWS : Place.OTHER;
      writesRows = false;
    } else if (depth == 0 && lexer.is("DUPLICATE")) {
      afterDuplicate = true;
    } else if (depth == 0 && (lexer.is("WHERE") || startsAssignments())) {
      places[0] = Place.CONDITION;
      next = Next.GROUP;
    } else if (places[depth] == Place.OTHER) {
      return;
    } else if (lexer.is("AND")) {
      next = inBetween ? Next.OPERAND : Next.GROUP;
      inBetween = false;
    } else if (lexer.is("OR") || lexer.is("NOT") || lexer.is("WHEN") || lexer.is("CASE")) {
      next = Next.GROUP;
    } else if (lexer.is("IN")) {
      next = Next.IN_LIST;
    } else if (lexer.is("LIKE")) {
      next = Next.PATTERN;
    } else if (lexer.is("BETWEEN")) {
      next = Next.OPERAND;
      inBetween = true;
    } else if (endsClause()) {
      places[depth] = Place.OTHER;
    }
  }

  private boolean startsAssignments() {
    return lexer.is("SET") || (afterDuplicate && (lexer.is("UPDATE") || lexer.is("UPDATE_ONLY")));
  }

  /** Lifts the literal that starts at this token, or leaves the lexer where it was. */
  private boolean liftOperand(Next before) {
    int start = lexer.start();
    if (lexer.kind() == Kind.WORD && liftDateText()) {
      return true;
    }
    Object value = before == Next.PATTERN && lexer.kind() != Kind.STRING ? null : literals.read();
    int end = lexer.end();
    if (value != null && endsOperand(before)) {
      replace(start, end, value);
      lexer.resumeAt(end);
      return true;
    }
    if (lexer.start() != start) {
      lexer.resumeAt(start);
      lexer.next();
    }
    return false;
  }

  /** Lifts the string in TO_DATE('...') and the like, whose type does not depend on it. */
  private boolean liftDateText() {
    if (!lexer.is("TO_DATE") && !lexer.is("TO_TIMESTAMP") && !lexer.is("TO_TIME")) {
      return false;
    }
    int name = lexer.start();
    lexer.next();
    Object value = lexer.first() == '(' && lexer.next() == Kind.STRING ? literals.read() : null;
    int start = lexer.start();
    int end = lexer.end();
    lexer.next();
    if (value != null && (lexer.first() == ')' || lexer.first() == ',')) {
      replace(start, end, value);
    }
    lexer.resumeAt(name);
    lexer.next();
    return true;
  }

  /** Moves to the next token, and says whether it ends an operand. */
  private boolean endsOperand(Next before) {
    Kind kind = lexer.next();
    boolean item = before == Next.FIRST_ITEM || before == Next.LATER_ITEM;
    if (kind == Kind.WORD) {
      return !item && (lexer.is("AND") || lexer.is("OR") || lexer.is("WHERE") || endsClause());
    } else if (lexer.first() == ')') {
      return before != Next.FIRST_ITEM || places[depth] == Place.LIST;
    }
    return kind == Kind.END || lexer.first() == ',' || lexer.first() == ';';
  }

  private boolean endsClause() {
    for (String word : CLAUSE_ENDS) {
      if (lexer.is(word)) {
        return true;
      }
    }
    return false;
  }

  private void replace(int start, int end, Object value) {
    if (values.isEmpty()) {
      text = new char[sql.length()];
    }
    copyUpTo(start);
    text[length++] = '?';
    copied = end;
    values.add(value);
  }

  private void copyUpTo(int end) {
    sql.getChars(copied, end, text, length);
    length += end - copied;
  }
}
