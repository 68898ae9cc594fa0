package io.bennu.parser;

import io.bennu.api.error.SqlError;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.impl.ParseException;
import org.apache.calcite.sql.parser.impl.SqlParserImpl;
import org.apache.calcite.sql.parser.impl.SqlParserImplTokenManager;
import org.apache.calcite.sql.parser.impl.Token;
import org.apache.calcite.sql.validate.SqlConformanceEnum;

/** Has Calcite's grammar read one production, from the next token on. */
final class CalciteGrammar extends SqlParserImpl {
  /** Calcite arranges a run of operators by recursion, with up to 400 bytes of stack for each. */
  private static final int RUN_FOR_ANY_STACK = 500;

  private static final long LARGE_STACK_BYTES = 2_000L * SqlLimits.OPERATORS.most();

  private final SqlText text;
  private final Tokens tokens;

  private interface Production {
    SqlNode parse(CalciteGrammar grammar) throws ParseException;
  }

  private static final class Feed extends SqlParserImplTokenManager {
    private final Tokens tokens;
    private int next;

    Feed(Tokens tokens) {
      super(null);
      this.tokens = tokens;
      this.next = tokens.position();
    }

    /** An earlier production may have chained the token to those after it. */
    @Override
    public Token getNextToken() {
      Token token = tokens.lookAt(next++);
      token.next = null;
      return token;
    }
  }

  private CalciteGrammar(SqlText text, Tokens tokens) {
    super(new Feed(tokens));
    this.text = text;
    this.tokens = tokens;
    nDynamicParams = tokens.marksTaken();
    setUnquotedCasing(Casing.UNCHANGED);
    setQuotedCasing(Casing.UNCHANGED);
    setIdentifierMaxLength(Integer.MAX_VALUE);
    setConformance(SqlConformanceEnum.LENIENT);
  }

  static SqlNode expression(SqlText text, Tokens tokens) {
    return run(text, tokens, grammar -> grammar.Expression(ExprContext.ACCEPT_SUB_QUERY));
  }

  static SqlNode query(SqlText text, Tokens tokens) {
    return run(text, tokens, grammar -> grammar.OrderedQueryOrExpr(ExprContext.ACCEPT_QUERY));
  }

  static SqlNode orderAndLimit(SqlText text, Tokens tokens, SqlNode query) {
    return run(text, tokens, grammar -> grammar.OrderByLimitOpt(query));
  }

  static SqlNode tableFunction(SqlText text, Tokens tokens) {
    return run(text, tokens, CalciteGrammar::TableFunctionCall);
  }

  private static SqlNode run(SqlText text, Tokens tokens, Production production) {
    Supplier<SqlNode> parse =
        () -> FirstUses.inTurn(() -> new CalciteGrammar(text, tokens).run(production));
    return tokens.longestRun() > RUN_FOR_ANY_STACK ? onLargeStack(parse) : parse.get();
  }

  private static SqlNode onLargeStack(Supplier<SqlNode> parse) {
    try {
      return CompletableFuture.supplyAsync(
              parse, task -> new Thread(null, task, "bennu-parse", LARGE_STACK_BYTES).start())
          .join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException failure ? failure : e;
    }
  }

  private SqlNode run(Production production) {
    Token start = token;
    try {
      SqlNode tree = tokens.parameters().renumber(production.parse(this));
      int end = tokens.position();
      for (Token taken = start; taken != token; taken = taken.next) {
        end++;
      }
      tokens.advanceTo(end);
      return tree;
    } catch (CalciteContextException e) {
      String reason = String.valueOf((e.getCause() == null ? e : e.getCause()).getMessage());
      throw SqlError.SYNTAX.with(
          "Syntax error" + text.at(e.getPosColumn() - 1) + ": " + reworded(reason) + ".");
    } catch (ParseException e) {
      throw tokens.syntaxError(tokens.furthest(), "");
    } catch (RuntimeException | AssertionError e) {
      // Calcite's grammar takes some runs of operators that it then cannot arrange.
      throw tokens.syntaxError(token, "");
    }
  }

  private static String reworded(String complaint) {
    if (complaint.startsWith("Non-query")) {
      return "expected a query, such as SELECT";
    } else if (complaint.startsWith("Query expression")) {
      return "a query here must stand in its own parentheses";
    } else if (complaint.startsWith("Join expression")) {
      return "a join cannot stand here; write it as a subquery";
    }
    return complaint.contains("literal")
        ? "the literal is malformed or out of range"
        : "this form is not part of Bennu's SQL";
  }
}
