/**
 * Turns the text of a statement into a tree. Start with {@link io.bennu.parser.StatementParser}.
 *
 * <p>Calcite's grammar parses queries and expressions. It is extended from both ends: it is fed by
 * Bennu's own {@link io.bennu.parser.Lexer}, which reserves as few words as Phoenix does, and it is
 * called from Bennu's productions for writes and DDL.
 */
package io.bennu.parser;
