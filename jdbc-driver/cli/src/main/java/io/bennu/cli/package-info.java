/**
 * The {@code bennu} command. Start with {@link io.bennu.cli.Main}; each subcommand is a class whose
 * name ends in {@code Command}.
 *
 * <p>Results go to standard output, and progress and errors to standard error, both as UTF-8. Only
 * {@code server} knows the engine; the other commands use JDBC, as any application would.
 */
package io.bennu.cli;
