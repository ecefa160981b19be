; Runs with far fewer descriptors than it opens files, and closes none of them itself.
(define (name-of n) (string-append "file-" (number->string n)))

(call-with-output-file "kept" (lambda (port) (write-string "first\nsecond\n" port)))
(define kept (open-input-file "kept"))
(read-line kept)

(define opened
  (do ((n 0 (+ n 1)))
      ((= n 300) n)
    (write n (open-output-file (name-of n)))))
(gc)

; Only closing a port flushes it. A stale word on the stack may keep a few open.
(define flushed
  (do ((n 0 (+ n 1))
       (count 0 (if (eqv? n (read (open-input-file (name-of n)))) (+ count 1) count)))
      ((= n opened) count)))

(for-each display (list "opened " opened "\nflushed " (> flushed 280) "\nkept "))
(write (read-line kept))
