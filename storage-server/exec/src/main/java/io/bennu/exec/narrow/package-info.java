/**
 * How an operator tells those below it which rows it has no use for, so that a scan can leave them
 * unread. Start with {@link io.bennu.exec.narrow.Sieve}. Nothing here changes a query's rows.
 */
package io.bennu.exec.narrow;
