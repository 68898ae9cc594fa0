/** The one place that orders and decides commits, and keeps the catalog. */
package io.bennu.cluster.oracle;
