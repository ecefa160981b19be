; Strings, symbols and hash tables: counts words, and forgets the rare ones after each chapter. The
; size is the number of words in a chapter.
(import (scheme base) (scheme write) (scheme process-context) (srfi 69))
(load "common/preamble.scm")

(define size (size-argument 800))

(define syllables '#("ka" "lo" "mi" "ne" "su" "ta" "vo" "ri" "pe" "do" "an" "el"))

(define (random-word)
  (do ((left (+ 1 (random-below 6)) (- left 1))
       (word "" (string-append word (vector-ref syllables (random-below 12)))))
      ((= left 0) word)))

(define counts (make-hash-table eq?))        ; By symbol.
(define followers (make-hash-table equal?))  ; By string.

(define (read-chapter)
  (let loop ((left size) (previous "start"))
    (when (> left 0)
      (let ((word (random-word)))
        (hash-table-update!/default counts (string->symbol word) (lambda (n) (+ n 1)) 0)
        (hash-table-update!/default followers previous (lambda (words) (cons word words)) '())
        (loop (- left 1) word)))))

(define (forget-rare-words)
  (for-each (lambda (entry)
              (when (< (cdr entry) 2)
                (hash-table-delete! counts (car entry))
                (hash-table-delete! followers (symbol->string (car entry)))))
            (hash-table->alist counts)))

(define (letters-in-followers)
  (let ((total 0))
    (hash-table-walk followers
                     (lambda (word words)
                       (set! total (+ total (string-length (apply string-append words))))))
    total))

(do ((chapter 1 (+ chapter 1)))
    ((> chapter 6))
  (read-chapter)
  (forget-rare-words)
  (show "chapter " chapter ": " (hash-table-size counts) " words, "
        (letters-in-followers) " letters, ka " (hash-table-ref/default counts 'ka 0)))
