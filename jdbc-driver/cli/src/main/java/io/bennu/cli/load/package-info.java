/**
 * The {@code load} command. Start with {@link io.bennu.cli.load.Load}.
 *
 * <p>A {@code Source} turns a file into rows of text. {@code Checker} converts them in blocks,
 * which {@code Committer} makes one commit of. The input can be read many times, so nothing has to
 * be held in memory or decided from a sample of the values.
 */
package io.bennu.cli.load;
