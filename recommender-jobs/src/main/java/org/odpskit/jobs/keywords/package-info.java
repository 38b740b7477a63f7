/** Tags shops with the dictionary words that occur in their text. */
package org.odpskit.jobs.keywords;
