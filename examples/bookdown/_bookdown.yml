book_filename: first-look
delete_merged_file: true
