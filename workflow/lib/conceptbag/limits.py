"""The limits past which input is refused. docs/reference/limits.md states them for users."""

MAX_DOCUMENT_CHARACTERS = 10_000_000
MAX_DOCUMENT_FILE_BYTES = 200_000_000  # of a PDF or .docx file
MAX_LINE_CHARACTERS = 64_000_000  # JSON may spell each character of a document with six
MAX_JSON_CHARACTERS = 200_000_000  # of a file that is one value, and so is read whole
MAX_JSON_DEPTH = 100
MAX_CHARACTERS_FOR_NGRAMS = 10_000  # of one word; the rest of it gives no character n-grams
MAX_CLASSES = 500_000
# Up to here, labels and scores may be dense, and each class may be fitted on all documents.
MAX_DENSE_CLASSES = 2_000
MAX_NAME_CHARACTERS = 240  # file systems allow 255, and a file has an ending too
MAX_MODEL_JOBS = 20_000
MAX_PARTS = 20_000  # of a corpus that a study labels; each is a job
# A float32 Gram matrix of this many training documents takes 576 MB, and a kernel needs two.
MAX_GRAM_DOCUMENTS = 12_000
MAX_DENSE_BYTES = 3 * 10**9
MAX_UNLABELLED_TEXTS = 20_000  # that the automatic model learns from; of more, it draws a sample
MAX_GROUPS = 20_000  # whose classes are counted
MAX_SHARES = 1_000_000  # groups times classes
MAX_SAMPLE = 100_000  # texts that are drawn to be checked
MAX_PAIRS = 1_000  # of candidates, that a study names to compare
MAX_GRID_POINTS = 1_000  # of a scikit-learn learner
