/** Takes a transaction's cells to their regions. */
package io.bennu.cluster.write;
