/** What Bennu asks of HBase, in its own terms. */
package io.bennu.cluster.base;
