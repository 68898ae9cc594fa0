/**
 * The web console: a page, and the JSON calls that it makes. Start with
 * {@link io.bennu.console.ConsoleServer}.
 *
 * <p>It reaches the database only through JDBC, as the user who logged in, so it can show nothing
 * that the store would not give that user. The page puts stored text only into text nodes and onto
 * canvases.
 */
package io.bennu.console;
