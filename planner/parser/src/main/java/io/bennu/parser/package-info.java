/**
 * Turns the text of a statement into a tree. Start with {@link io.bennu.parser.StatementParser}.
 *
 * <p>Calcite's grammar parses queries and expressions, but for the common ones, of which
 * {@code CommonQueries} makes the same trees sooner. Both are fed by Bennu's own
 * {@link io.bennu.parser.Lexer}, which reserves as few words as Phoenix does, and called from
 * Bennu's productions for writes and DDL.
 */
package io.bennu.parser;
