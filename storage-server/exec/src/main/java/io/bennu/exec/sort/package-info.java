/**
 * Sort and top-n, of any size. Start with {@link io.bennu.exec.sort.SortNode}. Both are stable
 * whatever the threads do, so that pages of one ORDER BY neither repeat nor miss a row.
 */
package io.bennu.exec.sort;
