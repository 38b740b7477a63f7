/** Five jobs that sum up a behaviour log: category sequences and steps, item and category scores, and hobbies. */
package org.odpskit.jobs.product.signal;
